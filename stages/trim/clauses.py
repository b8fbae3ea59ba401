"""Where a sentence can be cut without leaving a fragment, and how to mend the cut."""

import re
from collections.abc import Sequence
from dataclasses import replace

from vidgist.stages.core.spelling import bare, capitalized, split_punctuation
from vidgist.stages.core.transcript import Word

_CLAUSE_START = re.compile(
    r"(?:(?:i|we|you|it|this|that|here|there|they|today|tonight)(?:'\w+)?"
    r"(?! (?:today )?(?:to|with|at|on|and) )"
    r"|let'?s|let|now|what|welcome|if|when|first|next|right now|so|okay|ok|alright|my|our"
    r"|(?:in|for|on) (?:this|today's|these|our|the (?:next|following|clip|video))) "
)
_GREETING = re.compile(
    r"(?:(?:okay|so|well) )?(?:hi|hello|hey|howdy|good (?:morning|afternoon|evening)) "
    r"(?:(?:there|they're|again|all|y'all|friends|guys|folks|everyone|everybody) ){0,2}"
)
_FAREWELL_START = re.compile(
    r"(?:and|but|thanks?|good|bye|goodbye|see|have|enjoy|hope|please|be sure|make sure|don't"
    r"|until|cheers|take care|happy|stay|go|come|check|visit|subscribe|for more|again|well"
    r"|wasn't|isn't|hopefully) "
)
_DANGLING = re.compile(
    r"a|an|the|to|of|for|with|at|from|and|but|or|so|that's|is|are|if|when|because|my|your|our|i|we"
)
_SUBORDINATE = re.compile(r"(?:(?:and|so|but) )?(?:if|when|once|whether|to|for|as|because) ")
_TOPIC = re.compile(
    r"\b(?:how to|(?:talk|talking|learn|learning) (?:to you |with you |a little |bit |today )*about"
    r"|(?:show|showing|teach|teaching) you)\b"
)


def plain(words: Sequence[Word]) -> str:
    return "".join(f"{bare(word.text)} " for word in words)


def states_topic(words: Sequence[Word]) -> bool:
    return _TOPIC.search(plain(words)) is not None


def can_start_at(words: Sequence[Word], at: int) -> bool:
    """Whether the sentence from this word on stands alone."""
    return len(words) - at > 2 and bool(
        _CLAUSE_START.match(plain(words[at : at + 4])) or _GREETING.fullmatch(plain(words[:at][:6]))
    )


def can_stop_at(words: Sequence[Word], at: int) -> bool:
    """Whether the sentence before this word stands alone."""
    rest = plain(words[at : at + 4])
    has_main_clause = not _SUBORDINATE.match(plain(words[:3])) or any(
        word.text.endswith(",") for word in words[2 : at - 1]
    )
    return (
        at > 2
        and has_main_clause
        and not _DANGLING.fullmatch(bare(words[at - 1].text))
        and bool(_FAREWELL_START.match(rest) or _CLAUSE_START.match(rest))
    )


def as_sentence(words: Sequence[Word]) -> tuple[Word, ...]:
    """Part of a sentence, with a capital and a full stop of its own."""
    mended = [replace(words[0], text=capitalized(words[0].text)), *words[1:]]
    if not set(split_punctuation(mended[-1].text).after) & set(".?!…"):
        mended[-1] = replace(mended[-1], text=mended[-1].text.rstrip(",;:—–-") + ".")
    return tuple(mended)
