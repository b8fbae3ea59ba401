"""How much each passage reads like the start of a topic.

The weights are rounded from a logistic regression on the chapters of 13 lectures.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.topics.blocks import Floats

_TURNS_TO = re.compile(
    r"\b(mov(e|ing) on|next (up|topic|item|thing|step|question)|brings (us|me) to|turn(ing)? to"
    r"|let.s (talk|look|turn|start|move|go|get|take|begin)|another \w+|what about|in addition"
    r"|to (sum|wrap) up|in (summary|conclusion)|to recap|(we|you)(.ve| have)? (learned|covered))\b"
    r"|^(now|next|finally|lastly|then there|today|first|second|third|one (of|way))\b",
    re.IGNORECASE,
)
_CONTINUES = re.compile(
    r"(its?|this|that|these|those|they|he|she|his|her|their|which|because|or|like|instead"
    r"|otherwise|for (example|instance)|in (other words|fact))\b",
    re.IGNORECASE,
)
_EARLY_PRONOUN = re.compile(
    r"(\S+ ){0,5}(its?|these|those|they|them|their|he|she|him|his|her)\b", re.IGNORECASE
)


def opening_odds(passages: Sequence[Passage]) -> Floats:
    """Log-odds, but for a constant."""
    terms = [set(passage.terms) for passage in passages]
    holders = Counter(term for found in terms for term in found)
    rarity = {term: math.log(len(terms) / count) for term, count in holders.items()}

    def said(start: int, stop: int) -> set[str]:
        return set().union(*terms[max(start, 0) : stop])

    def weight(found: set[str]) -> float:
        return math.fsum(rarity[term] for term in found)  # Exact, so a set's order cannot tell.

    odds = np.zeros(len(passages))
    for at in range(1, len(passages)):
        before, after = said(at - 3, at), said(at, at + 3)
        cohesion = weight(before & after) / math.sqrt((weight(before) + 5) * (weight(after) + 5))
        introduced = (terms[at] & said(at + 1, at + 6)) - said(at - 5, at)
        odds[at] = _wording(*passages[at - 1 : at + 1]) + 0.5 * math.log1p(len(introduced))
        odds[at] -= 10 * cohesion
    return odds


def _wording(previous: Passage, passage: Passage) -> float:
    leans_back = bool(_CONTINUES.match(passage.text)) + bool(_EARLY_PRONOUN.match(passage.text))
    asks = passage.text.endswith("?") - previous.text.endswith("?")
    is_within_sentence = not (previous.whole or passage.whole)
    return (
        1.2 * bool(_TURNS_TO.search(passage.text))
        + 0.6 * (asks - leans_back)
        + 0.3 * math.log(previous.length / 15)
        - 2 * is_within_sentence
    )
