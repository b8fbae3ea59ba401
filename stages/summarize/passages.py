"""Spoken sentences made fit to quote: no fillers, no stutters, no run-ons."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from vidgist.stages.core.transcript import Point, Seconds, Sentence, Word
from vidgist.stages.summarize.terms import COMMON_WORDS, terms

LONGEST = 45
"""A sentence of more words is divided."""

_SHORTEST_PART = 8
_PUNCTUATION = ",.?!;:…-–—"
# Capitals count: "ER" and "UM" are names, and "mm" is a unit.
_FILLER = re.compile(r"[Uu]h*m+|[Uu]h+|[Ee]rm?|[Aa]h+|[Hh]m+|[Mm]m?-?hm+|Mm+|[Uu]h-huh|\{[a-z]+\}")
# These are fillers only when commas set them off.
_ASIDES = (("you", "know"), ("i", "mean"), ("like",), ("basically",), ("sort", "of"))
_OPENERS = frozenset({"and", "but", "okay", "ok", "yeah", "yep", "oh", "alright", "anyway", "so"})
_OPENERS_BEFORE_COMMA = frozenset({"well", "now", "right", "yes", "actually", "again", "also"})
_AFTER_MEANINGFUL_SO = frozenset({"far", "many", "much", "long", "few", "little"})
# Only these stutter: any other word said twice may be meant ("had had", "five five", "bye bye").
_STUTTERED = re.compile(
    r"(?:i|we|you|they|he|she|it|there|what|let)(?:['’]\w+)?|that['’]s|"
    r"the|a|an|and|but|or|to|of|in|on|for|with|if|is|are|was|this|my|our|your|so|like|just|when|how"
)
_CLAUSE_STARTS = frozenset({"and", "but", "so", "then", "now"})
_SUBJECTS = frozenset({"i", "we", "you", "they", "he", "she", "it", "there", "then", "the", "this"})


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence, or a part of a run-on, in the speaker's own words."""

    text: str
    terms: tuple[str, ...]
    length: int
    """In words."""
    start: Seconds | None
    end: Seconds | None
    speaker: str | None
    whole: bool
    """False for a part of a longer sentence."""
    sentence: int = 0
    """The index of the sentence that it comes from."""
    contrasts: bool = False
    """Whether it began with "but"."""

    @property
    def in_context(self) -> str:
        """As it must read after the passage before it."""
        if not self.contrasts:
            return self.text
        first = self.text.split()[0]
        is_plain = first.lower() in COMMON_WORDS and first != "I"
        return f"But {first.lower() if is_plain else first}{self.text[len(first) :]}"

    def as_point(self) -> Point:
        return Point(self.text, self.start, self.end, quoted=True)


def read_passages(sentences: Sequence[Sentence]) -> list[Passage]:
    passages = []
    for index, sentence in enumerate(sentences):
        parts = list(_divide(_drop_stutters(_drop_fillers(_attach_marks(sentence.words)))))
        for part in parts:
            if words := _drop_openers(part):
                text = _as_sentence(words)
                start, end, whole = part[0].start, part[-1].end, len(parts) == 1
                contrasts = "but" in map(_bare, part[: -len(words)])
                place = start, end, sentence.speaker, whole, index
                passages.append(Passage(text, terms(text), len(words), *place, contrasts))
    return passages


def _bare(word: Word) -> str:
    return word.text.strip(_PUNCTUATION).lower()


def _attach_marks(words: Sequence[Word]) -> list[Word]:
    """Join punctuation and contractions that stand apart, as in "it 's here ,"."""
    joined: list[Word] = []
    for word in words:
        if joined and re.fullmatch(r"(?:'(?:s|re|ve|ll|d|m)|n't)?[,.?!;:]?", word.text):
            joined[-1] = Word(joined[-1].text + word.text, joined[-1].start, word.end)
        else:
            joined.append(word)
    return joined


def _drop_fillers(words: Sequence[Word]) -> list[Word]:
    kept: list[Word] = []
    position = 0
    while position < len(words):
        set_off = not kept or kept[-1].text.endswith(",") or _bare(kept[-1]) in _OPENERS
        length = _filler_length(words[position : position + 2], set_off)
        if not length:
            kept.append(words[position])
        elif kept and (mark := words[position + length - 1].text[-1]) in ",.?!":
            before = kept[-1].text.removesuffix(",")
            if mark != ",":
                kept[-1] = replace(kept[-1], text=before + mark)
            elif not terms(before):  # after a content word the comma may belong to a list
                kept[-1] = replace(kept[-1], text=before)
        position += length or 1
    return kept


def _filler_length(words: Sequence[Word], set_off: bool) -> int:
    if _FILLER.fullmatch(words[0].text.rstrip(_PUNCTUATION)):
        return 1
    for aside in _ASIDES if set_off else ():
        found = words[: len(aside)]
        if tuple(map(_bare, found)) == aside and found[-1].text.endswith(","):
            return len(aside)
    return 0


def _drop_stutters(words: Sequence[Word]) -> list[Word]:
    kept: list[Word] = []
    said: list[str] = []
    for word in words:
        kept.append(word)
        said.append(_bare(word))
        for length in (1, 2, 3, 4):
            phrase = said[-length:]
            if phrase == said[-2 * length : -length] and _STUTTERED.fullmatch(phrase[0]):
                kept[-length] = replace(kept[-length], start=kept[-2 * length].start)
                del kept[-2 * length : -length], said[-2 * length : -length]
                break
    return kept


def _drop_openers(words: Sequence[Word]) -> Sequence[Word]:
    for position, word in enumerate(words):
        bare = _bare(word)
        following = _bare(words[position + 1]) if position + 1 < len(words) else ""
        is_opener = bare in _OPENERS or (bare in _OPENERS_BEFORE_COMMA and word.text.endswith(","))
        if not is_opener or (word.text.lower() == "so" and following in _AFTER_MEANINGFUL_SO):
            return words[position:]
    return ()


def _divide(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """Cut a run-on where a new clause most plainly starts."""
    start = 0
    while len(words) - start > LONGEST:
        cuts = range(start + _SHORTEST_PART, min(start + LONGEST, len(words) - _SHORTEST_PART) + 1)
        cut = max(cuts, key=lambda at: (_break_strength(*words[at - 1 : at + 2]), at))
        yield words[start:cut]
        start = cut
    if words:
        yield words[start:]


def _break_strength(before: Word, first: Word, second: Word) -> int:
    if before.text[-1] in ".?!;":
        return 5
    joins = _bare(first) in _CLAUSE_STARTS
    has_subject = _bare(second if joins else first).partition("'")[0] in _SUBJECTS
    return 2 * (joins and has_subject) + has_subject + (before.text[-1] in ",:")


def _as_sentence(words: Sequence[Word]) -> str:
    first = words[0].text
    # "iPhone" and "np.array" keep their spelling.
    if re.fullmatch(r"[a-z'’-]+[,.?!:]?", first):
        first = first[0].upper() + first[1:]
    text = " ".join([first, *(word.text for word in words[1:])]).rstrip(",;:")
    return text if text.rstrip("\"'”’)").endswith(tuple(".?!…-–—")) else text + "."
