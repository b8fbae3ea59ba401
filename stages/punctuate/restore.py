"""Writes the tagger's marks and capitals into the words, and groups them in sentences."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from vidgist.stages.core.spelling import CODE, capitalized, is_mask, split_clitic, split_punctuation
from vidgist.stages.core.transcript import Sentence, Transcript, Word
from vidgist.stages.punctuate.boundaries import ends_sentence, lacks_punctuation
from vidgist.stages.tagging.labels import LABEL_COUNT, Case, Entity, Mark
from vidgist.stages.tagging.tagger import Tags

_WRITTEN = {Mark.NONE: "", Mark.COMMA: ",", Mark.PERIOD: ".", Mark.QUESTION: "?"}
_MARK_BIAS = np.array([0.0, 1.0, 1.25, 1.25], np.float32)
"""A mark that could be either of two kinds would otherwise lose to no mark at all."""
_PAUSE_WEIGHT = np.array([0.0, 1.0, 2.0, 2.0], np.float32)
"""What a second of silence adds to the log-odds of each mark."""
_MAYBE_AN_END = 0.3
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.25, 1.25

_CLITIC = re.compile(r"(?:n't|'(?:s|m|re|ve|ll|d|t))\W*", re.IGNORECASE)
_INNER_CAPITALS: dict[str, str] = {
    word.lower(): word
    for word in re.findall(
        r"\S+",
        "YouTube iPhone iPad iPod iTunes iOS iCloud macOS MacBook eBay GitHub JavaScript "
        "TypeScript PowerPoint PayPal LinkedIn TikTok WhatsApp WordPress PlayStation PhD",
    )
}


def needs_tags(transcript: Transcript) -> bool:
    """Whether marks or capitals are missing anywhere."""
    for turn in transcript.sentences:
        texts = [word.text for word in turn.words]
        ends = _ends(texts)
        if any(_lacks_capitals(texts[start:stop]) for start, stop in _sentence_bounds(ends)):
            return True
        if any(lacks_punctuation(texts, ends)):
            return True
    return False


def restore(transcript: Transcript, tags: Tags | None) -> Transcript:
    """Without tags, the words are only grouped in sentences."""
    tags = tags or Tags(np.zeros((len(transcript.words), LABEL_COUNT), np.float16))
    mark_scores, cases = tags.of(Mark) + _MARK_BIAS, _choose_cases(tags)
    sentences: list[Sentence] = []
    bounds = pairwise(transcript.sentence_bounds)
    for turn, (start, stop) in zip(transcript.sentences, bounds, strict=True):
        sentences += _restore_turn(turn, mark_scores[start:stop], cases[start:stop])
    return replace(transcript, sentences=tuple(sentences))


def _choose_cases(tags: Tags) -> list[int]:
    """The tagger learns no case for a word that opens a sentence, so there only a name counts."""
    cases = tags.of(Case).argmax(1)
    may_open = np.roll(np.exp(tags.of(Mark)[:, Mark.PERIOD :]).sum(1) > _MAYBE_AN_END, 1)
    is_plain = tags.of(Entity).argmax(1) == Entity.NONE
    chosen: list[int] = np.where(may_open & is_plain & (cases == Case.TITLE), 0, cases).tolist()
    return chosen


def _restore_turn(
    turn: Sentence, mark_scores: NDArray[np.float32], cases: Sequence[int]
) -> Iterator[Sentence]:
    texts = [word.text for word in turn.words]
    ends = _ends(texts)
    lacking = lacks_punctuation(texts, ends)
    if any(lacking):
        for at, mark in enumerate(_choose_marks(turn.words, mark_scores)):
            if lacking[at] and not ends[at] and (marked := _with_mark(texts[at], mark)):
                texts[at], ends[at] = marked, mark >= Mark.PERIOD
    for start, stop in _sentence_bounds(ends):
        written = texts[start:stop]
        if any(lacking[start:stop]) or _lacks_capitals(written):
            written = list(map(_with_case, written, cases[start:stop]))
            written[0] = capitalized(written[0])
        words = tuple(
            word if word.text == text else replace(word, text=text)
            for word, text in zip(turn.words[start:stop], written, strict=True)
        )
        yield replace(turn, words=words)


def _ends(texts: Sequence[str]) -> list[bool]:
    return [ends_sentence(*pair) for pair in pairwise([*texts, "The"])]


def _sentence_bounds(ends: Sequence[bool]) -> Iterator[tuple[int, int]]:
    return pairwise([0, *(at for at in range(1, len(ends)) if ends[at - 1]), len(ends)])


def _choose_marks(words: Sequence[Word], scores: NDArray[np.float32]) -> list[Mark]:
    for at, (word, following) in enumerate(pairwise(words)):
        if _CLITIC.fullmatch(following.text) or following.text[0] in ".,?!;:%":
            scores[at, Mark.NONE] = np.inf
        elif word.end is not None and following.start is not None:
            pause = min(following.start - word.end, _LONGEST_PAUSE)
            scores[at] += _PAUSE_WEIGHT * max(pause - _SHORTEST_PAUSE, 0.0)
    scores[-1, : Mark.PERIOD] = -np.inf
    return [Mark(mark) for mark in scores.argmax(1).tolist()]


def _with_mark(word: str, mark: Mark) -> str | None:
    """The word with the mark, or None where it has one that must stay."""
    _, core, after = split_punctuation(word)
    if mark == Mark.NONE or not core:
        return None
    if after == "," and mark != Mark.COMMA:
        return word[:-1] + _WRITTEN[mark]
    return None if set(after) & set(".,?!;:…—–-") else word + _WRITTEN[mark]


def _lacks_capitals(words: Sequence[str]) -> bool:
    first = split_punctuation(words[0]).core
    return first.islower() or any(re.match(r"i['’]\w", word) for word in words)


def _with_case(word: str, case: int) -> str:
    """Capitals that are there stay, since a captioner or a recognizer put them there."""
    before, core, after = split_clitic(word)
    if not core.islower() or _CLITIC.fullmatch(word) or is_mask(word):
        return word
    if core in _INNER_CAPITALS:
        return before + _INNER_CAPITALS[core] + after
    if core == "i" or (case == Case.UPPER and not CODE.search(core)):
        return before + core.upper() + after
    return capitalized(word) if case == Case.TITLE else word
