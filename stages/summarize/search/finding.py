"""Scores each passage by the question's words around it."""

from collections.abc import Sequence

import numpy as np

from vidgist.stages.summarize.clarity import clarity
from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.search.found import Found, Hit
from vidgist.stages.summarize.search.index import Index
from vidgist.stages.summarize.search.question import read_question
from vidgist.stages.summarize.selection import excerpt, rank


def find(
    recordings: Sequence[Sequence[Passage]], query: str, *, words: int = 600, device: str = "auto"
) -> Found:
    """The passages that bear on `query`, within `words` words."""
    question = read_question(query, {p.speaker for r in recordings for p in r if p.speaker})
    if not any(recordings):
        return Found()
    index = Index(recordings)
    if not question.words:
        places = {id(p): place for p, place in zip(index.passages, index.places, strict=True)}
        chosen = excerpt(rank(index.passages), words)
        return Found(tuple(Hit(c.passage, *places[id(c.passage)], c.score) for c in chosen), True)
    counts = [index.counts(term) for term in question.words]
    if 2 * sum(count.any() for count in counts) < len(counts):
        return Found()
    nearby = [index.around(count, 150) for count in counts]
    order = np.argsort(-np.sum([near / (near + 1) for near in nearby], axis=0), kind="stable")
    kept = sorted(order[: max(np.sum(np.cumsum(index.lengths[order]) <= words), 1)])
    own = np.sum(np.array(counts) > 0, axis=0)
    return Found(
        tuple(
            Hit(index.passages[n], *index.places[n], own[n] + clarity(index.passages[n]))
            for n in kept
        )
    )
