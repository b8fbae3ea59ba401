"""PRIMERA's cluster ROUGE: how much of a sentence the other documents say too."""

from collections import Counter
from collections.abc import Collection, Sequence

from vidgist.stages.core.overlap import f1, ngrams, tokens
from vidgist.stages.summarize.terms import stem

Documents = Sequence[Sequence[str]]
"""Each is a list of sentences."""

Place = tuple[int, int]
"""A document's number and a sentence's number in it."""

MOST_PEERS = 10
"""A sentence is compared with this many documents, its nearest, so that the cost stays linear."""

_FEWEST_WORDS = 5


def cluster_rouge(documents: Documents, only: Collection[Place] | None = None) -> list[list[float]]:
    """For each sentence, the sum over the other documents of the mean of ROUGE-1, -2 and -L.

    A sentence of under five words scores 0, as does one that is left out of `only`.
    """
    stems = [[list(map(stem, tokens(text))) for text in document] for document in documents]
    readers: list[list[int]] = [[] for _ in documents]
    for number in range(len(documents)):
        for peer in _peers(number, len(documents)):
            readers[peer].append(number)
    wanted = [
        [
            (index, sentence, ngrams(sentence, 1), ngrams(sentence, 2))
            for index, sentence in enumerate(document)
            if len(sentence) >= _FEWEST_WORDS and (only is None or (number, index) in only)
        ]
        for number, document in enumerate(stems)
    ]
    scores = [[0.0] * len(document) for document in documents]
    for document, numbers in zip(stems, readers, strict=True):
        reference = _Reference([word for sentence in document for word in sentence])
        for number in numbers:
            for index, words, unigrams, bigrams in wanted[number]:
                scores[number][index] += reference.mean_rouge(words, unigrams, bigrams)
    return scores


def _peers(number: int, count: int) -> list[int]:
    first = max(min(number - MOST_PEERS // 2, count - MOST_PEERS - 1), 0)
    return [peer for peer in range(first, min(first + MOST_PEERS + 1, count)) if peer != number]


class _Reference:
    """A document, counted once for all the sentences that are compared with it."""

    def __init__(self, words: Sequence[str]) -> None:
        self._size = len(words)
        self._unigrams, self._bigrams = ngrams(words, 1), ngrams(words, 2)
        self._places: dict[str, int] = {}
        for place, word in enumerate(words):
            self._places[word] = self._places.get(word, 0) | 1 << place

    def mean_rouge(
        self,
        words: Sequence[str],
        unigrams: Counter[tuple[str, ...]],
        bigrams: Counter[tuple[str, ...]],
    ) -> float:
        return (
            f1((unigrams & self._unigrams).total(), len(words), self._size)
            + f1((bigrams & self._bigrams).total(), len(words) - 1, self._size - 1)
            + f1(self._longest_subsequence(words), len(words), self._size)
        ) / 3

    def _longest_subsequence(self, words: Sequence[str]) -> int:
        """Hyyrö's bit vectors: a bit is clear where the usual table's last column steps up."""
        column = full = (1 << self._size) - 1
        for word in words:
            if matches := column & self._places.get(word, 0):
                column = (column + matches | column - matches) & full
        return self._size - column.bit_count()
