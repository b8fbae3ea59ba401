"""TextRank over the cosine similarity of sentences, in time linear in the number of words."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_DAMPING = 0.85
_ROUNDS = 30


def textrank(sentences: Sequence[Sequence[str]]) -> list[float]:
    """How central each list of terms is among them all. The most central scores 1."""
    count = len(sentences)
    frequency = Counter(term for sentence in sentences for term in dict.fromkeys(sentence))
    column_of = {term: column for column, term in enumerate(frequency)}
    entries = [
        (row, column_of[term], math.log(1 + count / frequency[term]))
        for row, sentence in enumerate(sentences)
        for term in dict.fromkeys(sentence)
    ]
    if not entries:
        return [1.0] * count
    rows, columns, weights = (np.array(values) for values in zip(*entries, strict=True))
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]

    def spread(scores: NDArray[np.float64]) -> NDArray[np.float64]:
        """Multiply by the similarity matrix, less its diagonal, without ever building it."""
        own = weights * scores[rows]
        from_others = np.bincount(columns, own)[columns] - own
        return np.asarray(np.bincount(rows, weights * from_others, count), dtype=np.float64)

    scores = np.ones(count)
    # The floor keeps a few sentences that only echo each other from ranking as high as a theme.
    degrees = spread(scores)
    degrees = np.maximum(degrees, max(float(degrees.mean()), 1e-9))
    for _ in range(_ROUNDS):
        scores = 1 - _DAMPING + _DAMPING * spread(scores / degrees)
    return [float(score) for score in scores / scores.max()]
