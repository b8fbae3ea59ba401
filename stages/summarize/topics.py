"""Finds where the topic shifts.

A stretch is one topic if its words predict each other: each term is scored under a model that
mixes the whole recording's frequencies with the terms seen so far in the stretch. A stretch
that is rich in terms heard nowhere else scores more, so that a short digression stands alone.
Dynamic programming picks the best division. A stretch has a greatest length, so time is linear.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from vidgist.stages.summarize.passages import Passage

_SHORTEST_WORDS = 80
_BLOCKS_PER_TOPIC = 25
_LONGEST_BLOCKS = 3 * _BLOCKS_PER_TOPIC
_EVENNESS = 1.0
_CUE_WEIGHT = 2.0
_TURNS_TO = re.compile(
    r"\b(mov(e|ing) on|next (up|topic|item|thing|step|question)|let.s (talk|look|turn|start|move)"
    r"|brings (us|me) to|turn(ing)? to|another \w+|what about)\b|^(now|next|finally|lastly)\b",
    re.IGNORECASE,
)
_CONTINUES = re.compile(
    r"^(it|this|that|these|those|they|he|she|his|her|their|which|because|or|for example)\b",
    re.IGNORECASE,
)


def topic_starts(passages: Sequence[Passage]) -> list[int]:
    """The index of each topic's first passage: about 6 topics in ten minutes, 13 in an hour."""
    offsets = [0, *accumulate(passage.length for passage in passages)]
    usual_words = max(7 * math.sqrt(offsets[-1]), 2 * _SHORTEST_WORDS)
    edges = _block_edges(passages, offsets, usual_words / _BLOCKS_PER_TOPIC)
    scores = _stretch_scores(passages, edges, usual_words)

    words_before = np.array(offsets)[edges]
    for block, row in enumerate(scores):
        words = words_before[block + 1 : block + 1 + len(row)] - words_before[block]
        row[: len(words)] += _CUE_WEIGHT * _cue(passages[edges[block]])
        row[: len(words)] -= _EVENNESS * np.log(words / usual_words) ** 2
        row[: len(words)] -= 1e6 * (words < _SHORTEST_WORDS)

    # Find the lowest price for a boundary that gives no more topics than are wanted.
    wanted, low, high = max(round(offsets[-1] / usual_words), 1), 0.0, 512.0
    for _ in range(10):
        price = (low + high) / 2
        low, high = (price, high) if len(_divide(scores, price)) > wanted else (low, price)
    return [edges[block] for block in _divide(scores, high)]


def _cue(passage: Passage) -> int:
    return bool(_TURNS_TO.search(passage.text)) - bool(_CONTINUES.search(passage.text))


def _block_edges(passages: Sequence[Passage], offsets: Sequence[int], words: float) -> list[int]:
    """The passages at which a topic may start, and then the end."""
    edges = [0]
    for index, passage in enumerate(passages):
        gap = offsets[index] - offsets[edges[-1]]
        if gap >= words or (gap and _cue(passage) > 0):
            edges.append(index)
    return [*edges, len(passages)]


def _stretch_scores(
    passages: Sequence[Passage], edges: Sequence[int], usual_words: float
) -> NDArray[np.float64]:
    """At [i, n], the log-likelihood of the n + 1 blocks from block i as one topic."""
    seen: Counter[str] = Counter()
    numbers: dict[str, int] = {}
    sequence, earlier = [], []
    for passage in passages:
        for term in passage.terms:
            sequence.append(numbers.setdefault(term, len(numbers)))
            earlier.append(seen[term])
            seen[term] += 1
    terms, occurrences = np.array(sequence, np.int64), np.array(earlier, np.int64)
    prior = usual_words * np.bincount(terms) / max(len(terms), 1)
    bounds = np.array([0, *accumulate(len(passage.terms) for passage in passages)])[list(edges)]
    local_before = np.append(0, _is_local(terms, usual_words / 3).cumsum())
    usual_share = (local_before[-1] + 1) / (len(terms) + 2)

    scores = np.full((len(edges) - 1, _LONGEST_BLOCKS), -np.inf)
    before = np.zeros(len(numbers), np.int64)
    for block, start in enumerate(bounds[:-1]):
        ends = bounds[block + 1 : block + 1 + _LONGEST_BLOCKS]
        stretch = terms[start : ends[-1]]
        counts = occurrences[start : ends[-1]] - before[stretch]
        chances = (counts + prior[stretch]) / (np.arange(len(stretch)) + usual_words)
        scores[block, : len(ends)] = np.append(0, np.log(chances).cumsum())[ends - start]
        surprise = _surprise(local_before[ends] - local_before[start], ends - start, usual_share)
        # The longer the usual topic, the more help a short one needs.
        scores[block, : len(ends)] += usual_words / 400 * surprise
        np.add.at(before, terms[start : ends[0]], 1)
    return scores


def _is_local(terms: NDArray[np.int64], reach: float) -> NDArray[np.bool_]:
    """For each term, whether all its uses fall within `reach` terms of each other."""
    first = np.unique(terms, return_index=True)[1]
    last = len(terms) - 1 - np.unique(terms[::-1], return_index=True)[1]
    return np.asarray((last - first)[terms] <= reach)


def _surprise(
    hits: NDArray[np.int64], tries: NDArray[np.int64], usual_share: float
) -> NDArray[np.float64]:
    """The log-likelihood ratio of each share of hits to the usual one; zero if it is no higher."""
    share = np.maximum((hits + usual_share) / (tries + 1), usual_share)
    gain = hits * np.log(share / usual_share)
    return np.asarray(gain + (tries - hits) * np.log((1 - share) / (1 - usual_share)))


def _divide(scores: NDArray[np.float64], price: float) -> list[int]:
    """The first blocks of the best division, when each topic costs `price`."""
    count, longest = scores.shape
    best_from = np.zeros(count + longest)
    lengths = [0] * count
    for block in reversed(range(count)):
        totals = scores[block] + best_from[block + 1 : block + 1 + longest]
        lengths[block] = int(totals.argmax()) + 1
        best_from[block] = totals[lengths[block] - 1] - price
    starts = [0]
    while (following := starts[-1] + lengths[starts[-1]]) < count:
        starts.append(following)
    return starts
