"""Recordings laid end to end, so that a score can spread from a passage to those around it."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.search.question import search_words
from vidgist.stages.summarize.terms import stem

Scores = NDArray[np.float64]
"""One for each passage."""

_BLOCK_WORDS = 60
_CELL_WORDS = 10
"""Scores are spread over a grid of this step, which keeps the cost linear."""


class Index:
    def __init__(self, recordings: Sequence[Sequence[Passage]]) -> None:
        self.passages = [passage for passages in recordings for passage in passages]
        self.places = [
            (r, i) for r, passages in enumerate(recordings) for i in range(len(passages))
        ]
        self.lengths = np.array([passage.length for passage in self.passages], np.float64)
        self._recordings = np.array([recording for recording, _ in self.places])
        self._cells = (np.cumsum(self.lengths) - self.lengths / 2).astype(int) // _CELL_WORDS
        self._said: dict[str, list[int]] = {}
        for number, passage in enumerate(self.passages):
            for word in search_words(passage.text):
                self._said.setdefault(stem(word), []).append(number)
        self.blocks = self._number_blocks()
        """For each passage, the number of its block: a few sentences of one recording."""

    def counts(self, term: str) -> Scores:
        said = np.array(self._said.get(term, ()), int)
        return np.bincount(said, minlength=len(self.passages)).astype(np.float64)

    def around(self, values: Scores, reach: float) -> Scores:
        """Sums that fade with distance, by a factor of e in `reach` words, within a recording."""
        half = int(5 * reach / _CELL_WORDS)
        kernel = np.exp(-np.abs(np.arange(-half, half + 1)) * _CELL_WORDS / reach)
        cells = self._cells + self._recordings * (half + 1)
        return np.asarray(np.convolve(np.bincount(cells, values), kernel)[cells + half], np.float64)

    def mean_around(self, values: Scores, reach: float) -> Scores:
        return self.around(values * self.lengths, reach) / self.around(self.lengths, reach)

    def specificity(self, term: str) -> float:
        """BM25's inverse document frequency, over blocks."""
        holding = len(set(self.blocks[self._said.get(term, [])]))
        return math.log((self.blocks[-1] + 2) / (holding + 0.5))

    def block_texts(self) -> list[str]:
        parts: list[list[str]] = [[] for _ in range(self.blocks[-1] + 1)]
        for block, passage in zip(self.blocks, self.passages, strict=True):
            parts[block].append(passage.text)
        return [" ".join(part) for part in parts]

    def _number_blocks(self) -> NDArray[np.int64]:
        numbers, block, words = [], -1, 0
        for (_, index), passage in zip(self.places, self.passages, strict=True):
            if index == 0 or words >= _BLOCK_WORDS:
                block, words = block + 1, 0
            numbers.append(block)
            words += passage.length
        return np.array(numbers, np.int64)
