"""Finds where the topic shifts.

A stretch is one topic if its words predict each other: each term is scored under a model that
mixes the whole recording's frequencies with the terms seen so far in the stretch. It scores more
if its first passage reads like an opening, and if it has the usual length. Dynamic programming
picks the best division. A stretch has a greatest length, so time is linear.
"""

from collections.abc import Sequence

import numpy as np

from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.topics.blocks import SHORTEST_WORDS, Blocks, Floats
from vidgist.stages.summarize.topics.digressions import find_digressions
from vidgist.stages.summarize.topics.openings import opening_odds

__all__ = ["topic_starts"]

_BLOCKS_PER_TOPIC = 25
_LONGEST_BLOCKS = 3 * _BLOCKS_PER_TOPIC
_OPENING_WEIGHT = 2.5
_EVENNESS = 3.0
_SWALLOWS_DIGRESSIONS = 500
"""The usual length of a topic, in words, from which a few minutes could be lost in one."""
_DECISIVE = 1e6


def topic_starts(passages: Sequence[Passage]) -> list[int]:
    """The index of each topic's first passage: about 8 topics in ten minutes, 16 in an hour."""
    total_words = sum(passage.length for passage in passages)
    usual_words = max(1.07 * total_words**0.7, 2 * SHORTEST_WORDS)
    wanted = round(total_words / usual_words)
    if wanted <= 1:
        return [0]
    blocks = Blocks.of(passages, opening_odds(passages), usual_words / _BLOCKS_PER_TOPIC)

    words = blocks.stretch_words(_LONGEST_BLOCKS)
    scores = _likelihoods(blocks, usual_words)
    scores += _OPENING_WEIGHT * blocks.odds[:, None]
    scores -= _EVENNESS * np.log(words / usual_words) ** 2 + _DECISIVE * (words < SHORTEST_WORDS)
    if usual_words >= _SWALLOWS_DIGRESSIONS:
        for stretch in find_digressions(blocks, most=wanted // 2):
            scores[stretch] += _DECISIVE
            wanted += 1

    # Find the lowest price for a boundary that gives no more topics than are wanted.
    low, high = -32.0, 480.0
    for _ in range(11):
        price = (low + high) / 2
        low, high = (price, high) if len(_divide(scores, price)) > wanted else (low, price)
    return [blocks.first_passages[block] for block in _divide(scores, high)]


def _likelihoods(blocks: Blocks, usual_words: float) -> Floats:
    """At [i, n], the log-likelihood of the n + 1 blocks from block i as one topic."""
    terms, totals = blocks.terms, np.bincount(blocks.terms)
    earlier_uses = np.empty_like(terms)
    by_term = terms.argsort(kind="stable")
    earlier_uses[by_term] = np.arange(len(terms)) - (totals.cumsum() - totals)[terms[by_term]]
    prior = usual_words * totals / max(len(terms), 1)

    scores = np.full((len(blocks), _LONGEST_BLOCKS), -np.inf)
    before = np.zeros_like(totals)
    for block, start in enumerate(blocks.terms_before[:-1]):
        ends = blocks.terms_before[block + 1 : block + 1 + _LONGEST_BLOCKS]
        stretch = terms[start : ends[-1]]
        counts = earlier_uses[start : ends[-1]] - before[stretch]
        chances = (counts + prior[stretch]) / (np.arange(len(stretch)) + usual_words)
        scores[block, : len(ends)] = np.append(0, np.log(chances).cumsum())[ends - start]
        np.add.at(before, terms[start : ends[0]], 1)
    return scores


def _divide(scores: Floats, price: float) -> list[int]:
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
