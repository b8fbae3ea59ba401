"""A transcript in short runs of passages, between which a topic may start."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from vidgist.stages.summarize.passages import Passage

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

SHORTEST_WORDS = 80
"""No topic is shorter."""


@dataclass(frozen=True, slots=True)
class Blocks:
    """Tables of stretches hold, at [i, n], a value for the n + 1 blocks from block i."""

    first_passages: list[int]
    odds: Floats
    """How much each block's first passage reads like an opening."""
    words_before: Integers
    """For each block, and then for the end."""
    terms_before: Integers
    terms: Integers
    """Every term that was said, in order, as a number."""

    @classmethod
    def of(cls, passages: Sequence[Passage], odds: Floats, block_words: float) -> Self:
        """In every `block_words` words, a block starts at the passage with the best `odds`."""
        words_before = np.cumsum([0, *(passage.length for passage in passages)])
        terms_before = np.cumsum([0, *(len(passage.terms) for passage in passages)])
        worst_first = odds[1:].argsort(kind="stable") + 1
        best = {words_before[index] // block_words: int(index) for index in worst_first}
        edges = [0, *sorted(best.values()), len(passages)]
        numbers: dict[str, int] = {}
        terms = [numbers.setdefault(term, len(numbers)) for p in passages for term in p.terms]
        firsts, numbered = edges[:-1], np.array(terms, np.int64)
        return cls(firsts, odds[firsts], words_before[edges], terms_before[edges], numbered)

    def __len__(self) -> int:
        return len(self.first_passages)

    def after(self, longest: int) -> Integers:
        """The block that follows each stretch. One that would run past the end stops there."""
        following = np.arange(len(self))[:, None] + np.arange(1, longest + 1)
        return np.asarray(np.minimum(following, len(self)))

    def stretch_words(self, longest: int) -> Integers:
        return np.asarray(self.words_before[self.after(longest)] - self.words_before[:-1, None])
