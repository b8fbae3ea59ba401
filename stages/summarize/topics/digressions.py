"""Finds the few minutes of a long recording whose words belong to nothing around them."""

import numpy as np

from vidgist.stages.summarize.topics.blocks import SHORTEST_WORDS, Blocks, Floats

_LONGEST_BLOCKS = 20
_FEWEST_WORDS = 200
_NEARBY_TERMS = 1400
_OWN_SHARE = 0.3
"""How much a digression's own terms count in predicting each of them."""
_REPETITION_WEIGHT = 0.25
_OPENING_WEIGHT = 0.15
_CERTAIN_OPENING = 0.5
"""The odds given to the recording's start and end, which are among the best that passages get."""
_EVIDENCE_NEEDED = 75


def find_digressions(blocks: Blocks, most: int) -> list[tuple[int, int]]:
    """Their places in a table of stretches, plainest first. None overlaps another."""
    strangeness, sizes = _strangeness(blocks)
    # Every stretch looks the stranger for being long, so it is held against others of its length.
    by_length = zip(strangeness.T, sizes.T > 0, strict=True)
    usual = np.array([np.median(values[real]) if real.any() else 0 for values, real in by_length])
    words = blocks.stretch_words(_LONGEST_BLOCKS)
    # Small talk holds few terms, and would otherwise join the digression beside it for nothing.
    density = sizes / words * blocks.words_before[-1] / max(len(blocks.terms), 1)
    evidence = sizes * density * np.maximum(strangeness - usual, 0) ** 2
    odds = np.array([_CERTAIN_OPENING, *blocks.odds[1:], _CERTAIN_OPENING])
    evidence *= np.exp(_OPENING_WEIGHT * (odds[:-1, None] + odds[blocks.after(_LONGEST_BLOCKS)]))
    evidence[words < _FEWEST_WORDS] = 0
    starts = blocks.words_before[:-1, None]
    ends = starts + words

    def rule_out(start: float, end: float) -> None:
        """Also the stretches that would leave too little in between for a topic."""
        gaps = np.maximum(starts - end, start - ends)
        evidence[(gaps < SHORTEST_WORDS) & (gaps != 0)] = 0

    rule_out(-np.inf, 0)
    rule_out(blocks.words_before[-1], np.inf)
    found: list[tuple[int, int]] = []
    while len(found) < most and evidence.max() >= _EVIDENCE_NEEDED:
        block, length = divmod(int(evidence.argmax()), _LONGEST_BLOCKS)
        found.append((block, length))
        rule_out(starts[block, 0], ends[block, length])
    return found


def _strangeness(blocks: Blocks) -> tuple[Floats, Floats]:
    """For each stretch, nats a term, and its number of terms.

    A term is strange if the rest of the recording, and the nearby part above all, does not
    predict it. It is stranger still if the stretch itself repeats it.
    """
    terms, totals = blocks.terms, np.bincount(blocks.terms)
    strangeness, sizes = np.zeros((2, len(blocks), _LONGEST_BLOCKS))
    for block, start in enumerate(blocks.terms_before[:-1]):
        ends = blocks.terms_before[block + 1 : block + 1 + _LONGEST_BLOCKS]
        if ends[-1] == start:
            continue
        distinct, columns = np.unique(terms[start : ends[-1]], return_inverse=True)
        added = np.zeros((len(ends), len(distinct)))
        np.add.at(added, (ends.searchsorted(np.arange(start, ends[-1]), "right"), columns), 1)
        inside, size = added.cumsum(axis=0), (ends - start)[:, None]

        first = max(min(start - _NEARBY_TERMS // 2, len(terms) - _NEARBY_TERMS - size[-1, 0]), 0)
        nearby = terms[first : first + _NEARBY_TERMS + size[-1, 0]]
        outside = 0.25 / len(terms)
        for context in (np.bincount(nearby, minlength=len(totals)), totals):
            outside += 0.5 * (context[distinct] - inside) / np.maximum(context.sum() - size, 1)
        own = np.maximum(inside - 1, 0) / np.maximum(size, 1)
        repetition = np.log(1 - _OWN_SHARE + _OWN_SHARE * own / outside)
        nats = _REPETITION_WEIGHT * repetition - np.log(outside)
        strangeness[block, : len(ends)] = (inside * nats / np.maximum(size, 1)).sum(axis=1)
        sizes[block, : len(ends)] = size[:, 0]
    return strangeness, sizes
