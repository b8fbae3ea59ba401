"""How well a spoken sentence reads when it is quoted alone."""

import re

from vidgist.stages.summarize import wording
from vidgist.stages.summarize.cues import ORDER, QUANTITY
from vidgist.stages.summarize.passages import Passage

CLEAR = 0.3
"""A sentence that scores less is quoted only for want of a better one."""
_PLAIN = 0.75

_FACTORS = tuple(
    (re.compile(pattern, re.IGNORECASE), factor)
    for pattern, factor in (
        # A question, speech that broke off, or counting.
        (r"\?\W*$", 0.2),
        (r"(\.\.\.|…|[-–—])$|\b(the|a|an|and|or|but|of|because|if|my|your|so)\.$", 0.15),
        (r"\.\.\.|…|\w-\s|--", 0.45),
        (r"^(any other|(do|did|can|could|would|are|have) (you|we)|is (it|there))\b", 0.4),
        (r"(\b(one|two|three|four|five|six|seven|eight|nine|ten),? ){4}", 0.2),
        # It leans on the sentence before.
        (r"^(which|or|because|cause|whereas|than|of|who|where|plus|not)\b", 0.25),
        (r"^(it|that|they|he|she|those|them|his|her|their|its|otherwise|both)\b", 0.45),
        (r"^(this|these) (is|are|was|were|will|would|can|has|means|one)\b", 0.5),
        (r"^(for (example|instance)|however|instead|like|here|in (that|this) case)\b", 0.6),
        (r"\b(right|over|up|down) (here|there)\b|\blike (this|that|so)\b|\bcan see\b", 0.6),
        (r"^['’]cause\b|^(give|tell) (us|me)\b|^(how|what|why) (do|does|did|is|are)\b", 0.3),
        # Chatter.
        (r"\b(fuck\w*|shit|damn)\b", 0.25),
        (r"\b(wait(ing)? (for|a few)|(minutes|running) late|more minutes|get started)\b", 0.25),
        (r"\b(thanks?|hello|hi|hey|welcome|sorry|bye|subscribe|my name|see you)\b", 0.2),
        (r"\b(hear me|(my|the) screen|on mute|next slide|in the chat|any questions)\b", 0.25),
        (r"\b(i (guess|mean|suppose|don.t know|feel like)|you know|you guys|yeah|okay)\b", 0.55),
        (
            r"\b(kind of|sort of|stuff|whatever|or something|(was|is|be|.s|.m|.re) like)\b",
            0.7,
        ),
        (r"^(maybe|hopefully|guys|here.s|there you)\b|\b(visit|go to) \w+\.\w", 0.5),
        (r"\b(i|me|my)\b", 0.75),
        (r"\blet(.s| me)\b|\b(talk|talking|talked) about\b", 0.7),
        (r"\b(show|teach|tell) you\b|\b(this|the (next|last|previous)) video\b", 0.5),
        (r"\b(gonna|going to|want to|will|.ll) (cover|discuss|meet|talk|go over)\b", 0.4),
        (r"\b(we|i).(re|m) (just |also )?\w+ing\b", 0.7),
        # Definitions and general claims.
        (r"\b(in general|is (called|used)|means that|(lets|allows) you|the reason|why)\b", 1.25),
        # Decisions, conclusions, steps and quantities.
        (r"\b(decided?|decision|agreed?|action items?|deadline|conclusion|propos(e|al))\b", 1.4),
        (r"\b(important|the (key|goal|main|problem|idea|point|plan)|recommend|make sure)\b", 1.2),
        (r"^(first|second|third|next|finally|step)\b", 1.1),
        (f"^{ORDER.pattern}", 1.3),
        (QUANTITY.pattern, 1.3),
    )
)


def clarity(passage: Passage) -> float:
    """About 1 for a plain, complete statement; near 0 for chatter and fragments."""
    distinct = len(set(passage.terms))
    score = min(1.0, distinct / 5) ** 2 * min(1.0, passage.length / 8)
    score *= min(1.0, distinct / passage.length / 0.4)
    score *= min(1.0, 30 / passage.length) * (1.0 if passage.whole else 0.6)
    for pattern, factor in _FACTORS:
        if pattern.search(passage.text):
            score *= factor
    return score


def is_statement(passage: Passage) -> bool:
    """Whether it can stand among written sentences."""
    is_plain = wording.stands_alone(passage.text) and not wording.points_elsewhere(passage.text)
    return passage.whole and is_plain and clarity(passage) >= _PLAIN
