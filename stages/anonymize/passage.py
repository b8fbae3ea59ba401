"""A text cut into atoms, the runs of letters that can be part of a name."""

import math
import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from vidgist.stages.core.spelling import MASK
from vidgist.stages.tagging.labels import Entity
from vidgist.stages.tagging.tagger import pieces

_LETTERS = r"[^\W\d_]+"
_ATOM = re.compile(
    rf"{MASK.pattern}|(?i:['’](?:s|ll|d|ve|re|m|t)\b)"
    rf"|(?P<atom>{_LETTERS}(?:['’](?!(?i:s|ll|d|ve|re|m)\b){_LETTERS})*)"
)
_RAREST_ORDINARY = 36_000
STEM_LENGTH = 6


@dataclass(frozen=True, slots=True)
class Atom:
    start: int
    end: int
    text: str
    key: str
    word: int


class Passage:
    def __init__(
        self,
        words: Sequence[str],
        chances: NDArray[np.float32],
        sentence_starts: frozenset[int] = frozenset([0]),
        turn_starts: frozenset[int] = frozenset(),
    ) -> None:
        self.words = words
        self.chances = chances
        """(words, Entity)."""
        self.sentence_starts = sentence_starts
        """The words that start a sentence, which no name runs across."""
        self.text = "".join(" \n"[at in turn_starts] + word for at, word in enumerate(words))[1:]
        """A new speaker starts a new line, which no pattern runs across."""
        self.starts = [0, *accumulate(len(word) + 1 for word in words)]
        self.atoms = [
            Atom(*found.span(), found[0], fold(found[0]), self.word_at(found.start()))
            for found in _ATOM.finditer(self.text)
            if found["atom"]
        ]

    @cached_property
    def person(self) -> list[float]:
        """For each atom, the chance that it is part of a person's name."""
        by_word = self.chances[:, Entity.PERSON].tolist()
        # In "Olu—he", the tagger's one verdict cannot be for both.
        return [
            0.0
            if "—" in self.words[atom.word] and is_mostly_a_word(atom.text)
            else by_word[atom.word]
            for atom in self.atoms
        ]

    @cached_property
    def stems(self) -> Counter[str]:
        return Counter(atom.key[:STEM_LENGTH] for atom in self.atoms)

    def word_at(self, character: int) -> int:
        return bisect_right(self.starts, character) - 1

    def adjoins(self, at: int) -> bool:
        """Whether this atom and the one before it could be parts of one name."""
        if not 0 < at < len(self.atoms):
            return False
        before, atom = self.atoms[at - 1], self.atoms[at]
        gap = self.text[before.end : atom.start]
        if atom.word != before.word and atom.word in self.sentence_starts:
            return False
        return gap in (" ", "-") or (len(before.key) == 1 and gap in (".", ". "))


@lru_cache(maxsize=100_000)
def fold(text: str) -> str:
    """Without case, accents and apostrophes, which vary between mentions of one name."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if letter.isalnum())


def keys_of(name: str) -> tuple[str, ...]:
    return tuple(fold(found[0]) for found in _ATOM.finditer(name) if found["atom"])


def is_ordinary(word: str) -> bool:
    """Whether this is an everyday word, as "will" and "mark" are and "sarah" is not."""
    return frequency_rank(word) < _RAREST_ORDINARY


def is_mostly_a_word(word: str) -> bool:
    """Stricter than `is_ordinary`: "jack" and "sam" are far more often names."""
    return is_ordinary(word) and frequency_rank(word) < 3 * frequency_rank(word.title())


def frequency_rank(word: str) -> float:
    """The encoder's vocabulary is ordered by frequency, and tells "mark" from "Mark"."""
    ids = pieces().of(word)
    return ids[0] if len(ids) == 1 else math.inf
