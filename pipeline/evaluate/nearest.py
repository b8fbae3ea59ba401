"""The most similar training text for each text, by the cosine of TF-IDF vectors."""

import string
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count

import numpy as np
from scipy.sparse import csr_array

_ONLY_LETTERS = bytes(code if chr(code) in string.ascii_lowercase else 32 for code in range(256))
"""Corpora differ in which digits and marks they keep."""
_COMMON_SHARE, _COMMON_COUNT = 0.3, 1000
"""A word in more training texts than both weighs little, yet would take most of the time."""
_SIMILARITIES_AT_ONCE = 4_000_000


def nearest(texts: Sequence[str], training: Iterable[str]) -> list[tuple[int, float]]:
    """The place of each text's neighbour in `training`, and their cosine.

    The weights come from `training` alone, so no text affects another's answer.
    """
    vectors = _word_counts(chain(texts, training))
    known = vectors.shape[0] - len(texts)
    found_in = np.bincount(vectors.indices[vectors.indptr[len(texts)] :], None, vectors.shape[1])
    rarity = (1 + np.log((1 + known) / (1 + found_in))).astype(np.float32)
    rarity[found_in > max(_COMMON_SHARE * known, _COMMON_COUNT)] = 0
    vectors.data = (1 + np.log(vectors.data)) * rarity[vectors.indices]
    vectors.eliminate_zeros()
    vectors.data /= np.repeat(np.sqrt(vectors.power(2).sum(1)), np.diff(vectors.indptr))

    asked, index = vectors[: len(texts)], vectors[len(texts) :].T.tocsr()
    step = 1 + _SIMILARITIES_AT_ONCE // known
    neighbours: list[tuple[int, float]] = []
    for start in range(0, len(texts), step):
        cosines = (asked[start : start + step] @ index).toarray()
        neighbours += zip(cosines.argmax(1).tolist(), cosines.max(1).tolist(), strict=True)
    return neighbours


def _word_counts(texts: Iterable[str]) -> csr_array:
    column_of: defaultdict[bytes, int] = defaultdict(count().__next__)
    counts, columns, bounds = array("f"), array("i"), array("i", [0])
    for text in texts:
        words = Counter(text.encode(errors="replace").lower().translate(_ONLY_LETTERS).split())
        counts.extend(words.values())
        columns.extend(map(column_of.__getitem__, words))
        bounds.append(len(columns))
    return csr_array((counts, columns, bounds), shape=(len(bounds) - 1, len(column_of) + 1))
