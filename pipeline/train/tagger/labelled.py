"""Words with what is known of their labels, and the ways in which transcripts spell them."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from vidgist.stages.core.spelling import TITLES, bare, split_clitic, split_punctuation
from vidgist.stages.tagging.labels import Case, Entity, Mark

Allowed = tuple[IntEnum, ...]
"""The labels that may be right. Empty means that nothing is known."""

SENTENCE_END: Allowed = (Mark.PERIOD, Mark.QUESTION)
NO_SENTENCE_END: Allowed = (Mark.NONE, Mark.COMMA)
PERSON: Allowed = (Entity.PERSON,)
NOT_PERSON: Allowed = (Entity.NONE, Entity.ORGANIZATION, Entity.PLACE)

# How often each kind of transcript is imitated, by the punctuation and the capitals that it has.
_SPELLINGS = {
    ("none", "none"): 52,
    ("none", "some"): 10,
    ("none", "title"): 2,
    ("commas", "some"): 4,
    ("all", "none"): 11,
    ("all", "most"): 6,
    ("all", "all"): 15,
}


@dataclass(frozen=True, slots=True)
class Labelled:
    text: str
    mark: Allowed = ()
    case: Allowed = ()
    entity: Allowed = ()
    role: Allowed = ()

    @property
    def ends_sentence(self) -> bool:
        return bool(self.mark) and set(self.mark) <= set(SENTENCE_END)


@dataclass(frozen=True, slots=True)
class Example:
    words: list[Labelled]
    opens: bool = False
    closes: bool = False
    is_spelled: bool = False
    """Whether the words are already as the tagger is to see them."""


def read_written(words: Sequence[str], *, cased: bool = True) -> list[Labelled]:
    """Take each word's mark and case from the way that it is written."""
    labelled: list[Labelled] = []
    for word, following in zip(words, [*words[1:], "A"], strict=True):
        before, core, _ = split_punctuation(word)
        case: Allowed = ()
        if cased and re.search("[A-Za-z]", core):
            stem = split_clitic(core).core.removesuffix("s")
            if len(stem) > 1 and stem.isupper():
                case = (Case.UPPER,)
            elif labelled and not labelled[-1].ends_sentence and not before:
                case = (Case.TITLE,) if core[0].isupper() else (Case.LOWER,)
        labelled.append(Labelled(word, _mark(word, following), case))
    return labelled


def _mark(word: str, following: str) -> Allowed:
    _, core, after = split_punctuation(word)
    if "?" in after:
        return (Mark.QUESTION,)
    if ".." in after or "…" in after:
        return (Mark.COMMA, Mark.PERIOD) if following[0].isupper() else NO_SENTENCE_END
    if set(after) & set(",:"):
        return (Mark.COMMA,)
    if ";" in after:
        return (Mark.COMMA, Mark.PERIOD)
    if after == "." and (core.lower() in TITLES or re.fullmatch(r"[A-HJ-Z]|(\w\.)+\w", core)):
        return (Mark.NONE,) if core.lower() in TITLES else (Mark.NONE, Mark.PERIOD)
    return (Mark.PERIOD,) if set(after) & set(".!") else (Mark.NONE,)


def respell(words: list[Labelled], rng: random.Random) -> list[Labelled]:
    """The words as one kind of transcript would have them, or as two kinds in turn."""
    if rng.random() < 0.1:
        turn = rng.randrange(len(words))
        return _respell(words[:turn], rng) + _respell(words[turn:], rng)
    return _respell(words, rng)


def _respell(words: list[Labelled], rng: random.Random) -> list[Labelled]:
    punctuation, capitals = rng.choices(list(_SPELLINGS), list(_SPELLINGS.values()))[0]
    spelled = []
    for word in words:
        text = word.text if punctuation == "all" else split_punctuation(word.text).core
        if punctuation == "commas" and text != word.text and rng.random() < 0.6:
            text += "," * bool(text)
        is_proper = word.entity == PERSON or word.case in ((Case.TITLE,), (Case.UPPER,))
        # Automatic captions capitalize some names and no sentence starts; Whisper misses a few.
        if (
            capitals == "none"
            or (capitals == "some" and (not is_proper or rng.random() < 0.35))
            or (capitals == "most" and is_proper and rng.random() < 0.4)
        ):
            text = text if capitals != "none" and bare(text)[:2] in ("i", "i'") else text.lower()
        elif capitals == "title":
            text = text.upper() if rng.random() < 0.1 else text[:1].upper() + text[1:]
        if text:
            spelled.append(
                replace(
                    word,
                    text=text,
                    mark=() if punctuation == "all" else word.mark,
                    case=() if capitals in ("all", "title") else word.case,
                )
            )
    return _tokenized(spelled) if rng.random() < 0.12 else spelled


def _tokenized(words: list[Labelled]) -> list[Labelled]:
    """Split clitics and marks off, as many research corpora do."""
    split = []
    for word in words:
        found = re.fullmatch(r"(.+?)(n't|'(?:s|m|re|ve|ll|d))?([.,?!])?", word.text)
        first, *rest = [part for part in found.groups() if part] if found else [word.text]
        split.append(replace(word, text=first, mark=(Mark.NONE,) if rest else word.mark))
        split += [Labelled(part, word.mark, (), (Entity.NONE,), word.role) for part in rest]
    return split
