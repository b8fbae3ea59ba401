"""Chooses the sentences that together cover the most of every recording.

A sentence covers its terms in all recordings at once, so what they share comes first; and a
recording counts for less the more of it is covered, so each lecture of a course gets its turn.
"""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from vidgist.stages.summarize.clarity import CLEAR, clarity
from vidgist.stages.summarize.digest.bags import (
    Bag,
    Recordings,
    bag_of_terms,
    earliness,
    one_story,
    worth_of_terms,
)
from vidgist.stages.summarize.digest.cluster_rouge import Place, cluster_rouge
from vidgist.stages.summarize.digest.pyramid import Entity
from vidgist.stages.summarize.digest.repeats import repeats
from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.search.meaning import Encoder

Floats = NDArray[np.float64]

_SHORTLIST, _FEWEST_EACH, _MOST_EACH = 3000, 6, 60
"""The sentences that are weighed closely, unless the digest is long enough to need more."""
_LEFT_UNCOVERED = 0.5
"""The share of a term's weight that is left each time that it is said."""
_SHORTEST_WORDS = 5
"""Anything shorter is a heading or a fragment, and is chosen only for want of more."""
_NEXT_TURN = 0.4
"""What a recording's sentences are worth after one is chosen, unless all tell one story."""

# A point stands between points from other videos, with nothing before it to lean on.
_LEANS_BACK = re.compile(
    r"^(this|that|these|those|such|it|they|he|she|then|meanwhile|another|other|after that"
    r"|in other words|similarly|likewise|still|yet|in (fact|the end|turn))\b"
    r"|\b(for (example|instance)|however|though|on the other hand|the (former|latter))\b",
    re.IGNORECASE,
)


class Chooser:
    def __init__(self, recordings: Recordings, pyramid: Sequence[Entity], encoder: Encoder) -> None:
        self._recordings, self._encoder = recordings, encoder
        worth = worth_of_terms(recordings, pyramid, encoder)
        self._columns = {term: column for column, term in enumerate(worth)}
        self._one_story = one_story(recordings, worth)
        self._bags: list[Bag] = []
        self._merits: list[list[float]] = []
        self.rankings: list[list[int]] = []
        """Each recording's passages, those that best stand for it first."""
        for passages in recordings:
            early = earliness(passages, self._one_story)
            bag = bag_of_terms(passages, early, worth)
            merits = list(map(self._merit, passages, early))
            covered = [sum(map(bag.__getitem__, dict.fromkeys(p.terms))) for p in passages]
            self._bags.append(bag)
            self._merits.append(merits)
            self.rankings.append(np.argsort(-np.multiply(merits, covered), stable=True).tolist())

    def choose(self, words: int, *, only_clear: bool = False) -> Iterator[Place]:
        """The best first, no two alike: at least one, and otherwise at most `words` words."""
        places = self._shortlist(words)
        places = self._where(places, lambda passage: passage.length >= _SHORTEST_WORDS)
        if only_clear:
            places = self._where(places, lambda passage: clarity(passage) >= CLEAR)
        if not places:
            return
        passages = [self._recordings[number][index] for number, index in places]
        lengths = np.array([passage.length for passage in passages])
        merits = np.array([self._merits[n][i] for n, i in places]) * self._echoes(places, lengths)
        owners = np.array([number for number, _ in places])
        merits *= self._typicality(passages, owners)
        said = _Sparse([dict.fromkeys(passage.terms, 1.0) for passage in passages], self._columns)
        wanted = _Sparse(self._bags, self._columns)
        importance = self._importance(wanted)

        uncovered, chosen = np.ones(len(self._columns)), list[Passage]()
        is_open = lengths <= max(words, lengths.min())
        while is_open.any():
            needs = importance / (1.02 - wanted.times(uncovered))
            gains = merits * said.times(uncovered * wanted.transposed_times(needs))
            for best in np.flatnonzero(is_open)[np.argsort(-gains[is_open], stable=True)]:
                is_open[best] = False
                if not any(repeats(passages[best], other, self._encoder) for other in chosen):
                    yield places[best]
                    chosen.append(passages[best])
                    uncovered[[self._columns[term] for term in chosen[-1].terms]] *= _LEFT_UNCOVERED
                    merits[owners == owners[best]] *= _NEXT_TURN ** (1 - self._one_story)
                    words -= chosen[-1].length
                    is_open &= lengths <= words
                    break

    def _shortlist(self, words: int) -> list[Place]:
        count = min(max(_SHORTLIST // len(self._recordings), _FEWEST_EACH), _MOST_EACH)
        count = max(count, words // 2 // len(self._recordings))
        return [
            (number, index)
            for number, ranking in enumerate(self.rankings)
            for index in ranking[:count]
            if self._recordings[number][index].terms
        ]

    def _where(self, places: list[Place], test: Callable[[Passage], bool]) -> list[Place]:
        """The places that pass, or all of them if none does."""
        return [(n, i) for n, i in places if test(self._recordings[n][i])] or places

    def _importance(self, bags: "_Sparse") -> Floats:
        """Less for a short recording, and for one that strays from a story that the rest tell."""
        lengths = np.array([sum(p.length for p in passages) for passages in self._recordings])
        own = np.array([sum(weight**2 for weight in bag.values()) for bag in self._bags])
        shared = bags.times(bags.transposed_times(np.ones(len(own)))) - own
        kinship = (shared.clip(0) + 1e-9) / np.sqrt(np.where(own, own, 1))
        weights = (
            lengths / (lengths + lengths.mean()) * (kinship / kinship.max()) ** self._one_story
        )
        return np.asarray(weights, np.float64)

    def _echoes(self, places: Sequence[Place], lengths: NDArray[np.int64]) -> Floats:
        """A factor for each sentence, from its cluster ROUGE per word."""
        texts = [[passage.text for passage in passages] for passages in self._recordings]
        scores = cluster_rouge(texts, set(places))
        per_word = np.array([scores[number][index] for number, index in places]) / lengths
        return np.asarray((per_word + per_word.mean() + 1e-9) ** 0.3, np.float64)

    def _typicality(self, passages: Sequence[Passage], owners: NDArray[np.int64]) -> Floats:
        """A factor for each sentence, from how close it is in meaning to its recording's others."""
        vectors = self._encoder.embed([passage.text for passage in passages])
        centres = np.zeros((len(self._recordings), vectors.shape[1]))
        np.add.at(centres, owners, vectors)
        closeness = (vectors * centres[owners]).sum(1) / np.linalg.norm(centres[owners], axis=1)
        return np.asarray(closeness.clip(0.1) ** (2 - 1.5 * self._one_story), np.float64)

    def _merit(self, passage: Passage, early: float) -> float:
        """What a sentence is worth apart from the terms that it covers."""
        alone = clarity(passage) * (0.4 if _LEANS_BACK.search(passage.text) else 1)
        size = passage.length + 2 * len(passage.terms)
        return float(alone ** (0.6 - 0.4 * self._one_story) * early**0.3 / size**0.7)


class _Sparse:
    """A matrix with a row for each bag."""

    def __init__(self, bags: Sequence[Bag], columns: dict[str, int]) -> None:
        self._shape = len(bags), len(columns)
        self._rows = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
        self._columns = np.array([columns[term] for bag in bags for term in bag], int)
        self._values = np.array([value for bag in bags for value in bag.values()])

    def times(self, vector: Floats) -> Floats:
        products = self._values * vector[self._columns]
        return np.bincount(self._rows, products, self._shape[0]).astype(np.float64)

    def transposed_times(self, vector: Floats) -> Floats:
        products = self._values * vector[self._rows]
        return np.bincount(self._columns, products, self._shape[1]).astype(np.float64)
