"""Whether recordings cover a question at all."""

import math

import numpy as np

from vidgist.stages.summarize.search.index import Index
from vidgist.stages.summarize.search.meaning import Encoder
from vidgist.stages.summarize.search.question import Question

_TOGETHER = 100
"""Words said within about this many words of each other belong to one remark."""
_LEAST_SIMILARITY = 0.2


def is_covered(
    question: Question, index: Index, encoder: Encoder, similarity: float, compared: int
) -> bool:
    """`similarity` is that of the closest text to the question, out of `compared` blocks."""
    if not question.subject:
        is_said = any(index.counts(term).any() for term in question.kinds)
        return is_said or similarity >= _LEAST_SIMILARITY
    missing, together = 0.0, np.zeros(len(index.passages))
    for term, word in question.subject.items():
        counts, rarity = index.counts(term), encoder.rarity(word)
        missing += rarity * (not counts.any())
        together += rarity * np.minimum(index.around(counts, _TOGETHER), 1)
    # A logistic regression on questions about meetings, lectures and how-to clips. The more
    # blocks there are, the closer one of them comes by chance.
    odds = 13.6 * similarity + 0.64 * together.max() - 1.1 * missing - 0.56 * math.log(compared)
    return bool(odds + bool(question.speakers) > 3.0)
