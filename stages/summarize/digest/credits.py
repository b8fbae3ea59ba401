"""Drops the credits and slogans with which each video of a series opens or closes.

They are what the videos share most, and would otherwise top the pyramid.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from vidgist.stages.summarize.passages import Passage

_OPENING_WORDS, _CLOSING_WORDS = 30, 150
_EDGE_SHARE = 0.15
_FEWEST_VIDEOS = 3


def without_credits(recordings: Sequence[Sequence[Passage]]) -> list[list[Passage]]:
    """A credit is made of words that come back at the edges of videos and hardly anywhere else."""
    edges = [list(_at_edges(passages)) for passages in recordings]
    at_edges: Counter[str] = Counter()
    within: Counter[str] = Counter()
    for passages, flags in zip(recordings, edges, strict=True):
        pairs = list(zip(passages, flags, strict=True))
        at_edges.update({term for passage, is_edge in pairs if is_edge for term in passage.terms})
        within.update({term for passage, is_edge in pairs if not is_edge for term in passage.terms})
    stock = {
        term
        for term, videos in at_edges.items()
        if videos >= max(_FEWEST_VIDEOS, 2 * within[term], len(recordings) / 10)
    }
    return [
        [
            passage
            for passage, is_edge in zip(passages, flags, strict=True)
            if not is_edge or 3 * sum(t in stock for t in passage.terms) <= len(passage.terms)
        ]
        for passages, flags in zip(recordings, edges, strict=True)
    ]


def _at_edges(passages: Sequence[Passage]) -> Iterator[bool]:
    total = sum(passage.length for passage in passages)
    opening, closing = (min(n, _EDGE_SHARE * total) for n in (_OPENING_WORDS, _CLOSING_WORDS))
    start = 0
    for passage in passages:
        yield start + passage.length <= opening or start >= total - closing
        start += passage.length
