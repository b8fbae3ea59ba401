"""Each recording as a bag of weighted terms."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from vidgist.stages.summarize.digest.pyramid import Entity
from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.search.meaning import Encoder
from vidgist.stages.summarize.terms import is_content, stem, terms, tokens

Recordings = Sequence[Sequence[Passage]]
Bag = dict[str, float]

_OPENING_WORDS = 100
_UNRELATED, _ONE_STORY = 0.05, 0.15
"""The share of an opening's terms that another opening has too."""


def worth_of_terms(recordings: Recordings, pyramid: Sequence[Entity], encoder: Encoder) -> Bag:
    """More for a word that is rare in English, and for one that is high in the pyramid."""
    words = dict.fromkeys(w for passages in recordings for p in passages for w in tokens(p.text))
    rarities: Bag = {}
    for word in filter(is_content, words):
        rarities[stem(word)] = min(rarities.get(stem(word), 1.0), encoder.rarity(word))
    heights = {
        term: entity.documents for entity in reversed(pyramid) for term in terms(entity.name)
    }
    return {
        term: (0.1 + rarity) ** 0.5 * (1 + heights.get(term, 0) / len(recordings))
        for term, rarity in rarities.items()
    }


def one_story(recordings: Recordings, worth: Bag) -> float:
    """From 0 to 1, by how alike the recordings open.

    Reports of one event all open with its gist, and a course's lectures with a teaser each.
    """
    holders: Counter[str] = Counter()
    for passages in recordings:
        opening = passages[: sum(start < _OPENING_WORDS for start in _starts(passages))]
        holders.update(sorted({term for passage in opening for term in passage.terms}))
    shared = sum(worth[term] * count * (count - 1) for term, count in holders.items())
    possible = sum(worth[term] * count * (len(recordings) - 1) for term, count in holders.items())
    likeness = shared / possible if possible else 0.0
    return min(max((likeness - _UNRELATED) / (_ONE_STORY - _UNRELATED), 0), 1)


def earliness(passages: Sequence[Passage], slope: float) -> list[float]:
    """A weight for each passage, which falls from 1."""
    return [(1 + start / _OPENING_WORDS) ** -slope for start in _starts(passages)]


def bag_of_terms(passages: Sequence[Passage], early: Sequence[float], worth: Bag) -> Bag:
    """The weights add up to 1. A term that keeps coming back outweighs as many that come once."""
    counts: Bag = {}
    for passage, weight in zip(passages, early, strict=True):
        for term in dict.fromkeys(passage.terms):
            counts[term] = counts.get(term, 0) + weight**0.5
    bag = {term: count**1.2 * worth[term] for term, count in counts.items()}
    total = sum(bag.values())
    return {term: weight / total for term, weight in bag.items()}


def _starts(passages: Sequence[Passage]) -> list[int]:
    return [0, *accumulate(passage.length for passage in passages)][:-1]
