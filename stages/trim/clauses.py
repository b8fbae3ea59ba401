"""Where a sentence can be cut without leaving a fragment, and how to mend the cut."""

import re
from collections.abc import Sequence
from dataclasses import replace

from vidgist.stages.core.spelling import bare, capitalized, split_punctuation
from vidgist.stages.core.transcript import Word

_CLAUSE_START = re.compile(
    r"(?:(?:i|we|they|today|tonight)(?:'\w+)?(?! (?:today )?(?:to|with|at|on|and) )"
    r"|(?:you|it|that|here|there|what)'\w+|(?:this|that|it|there|here) (?:is|are|has|was)"
    r"|this (?:video|clip|segment|exercise|next)|what (?:i|we)(?:'\w+)?"
    r"|let'?s|let me|welcome|right now|so|okay|ok|alright|now (?:i|we|let)(?:'\w+)?"
    r"|(?:in|for|on) (?:this|today's|these|our|the (?:next|following|clip|video))) "
)
# These also stand in the middle of a clause, as in "show you how".
_START_AFTER_BREAK = re.compile(r"(?:you|it|this|that|now|what|if|when|first|next|my|our) ")
_JOINER = re.compile(r"and|so|but|well|okay")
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
    r"|that|which|what|who|as|than|things?|something|all|way"
)
_SUBORDINATE = re.compile(r"(?:(?:and|so|but) )?(?:if|when|once|whether|to|for|as|because) ")
_TOPIC = re.compile(
    r"\b(?:how to|(?:talk|talking|learn|learning) (?:to you |with you |a little |bit |today )*about"
    r"|(?:show|showing|teach|teaching) you|today's (?:topic|recipe|lesson|subject|project)"
    r"|(?:lecture|tutorial|lesson|course|webinar|video)(?: \w+)? (?:on|about)(?! behalf| expert)"
    r"|lecture \w+ \w+ \w+)\b"
    r"(?! (?:our|my|today's) sponsor)"
)


def plain(words: Sequence[Word]) -> str:
    return "".join(f"{bare(word.text)} " for word in words)


def states_topic(words: Sequence[Word], *, from_start: bool = False) -> bool:
    return (_TOPIC.match if from_start else _TOPIC.search)(plain(words)) is not None


def can_start_at(words: Sequence[Word], at: int) -> bool:
    """Whether the sentence from this word on stands alone."""
    if len(words) - at < 3:
        return False
    return _starts_clause(words, at) or bool(_GREETING.fullmatch(plain(words[:at][:6])))


def _starts_clause(words: Sequence[Word], at: int) -> bool:
    rest, previous = plain(words[at : at + 4]), words[at - 1].text
    if previous[-1] in ",;:" or _JOINER.fullmatch(bare(previous)):
        return bool(_CLAUSE_START.match(rest) or _START_AFTER_BREAK.match(rest))
    return bool(_CLAUSE_START.match(rest)) and not _DANGLING.fullmatch(bare(previous))


def can_stop_at(words: Sequence[Word], at: int) -> bool:
    """Whether the sentence before this word stands alone."""
    has_main_clause = not _SUBORDINATE.match(plain(words[:3])) or any(
        word.text.endswith(",") for word in words[2 : at - 1]
    )
    return (
        at > 2
        and has_main_clause
        and not _DANGLING.fullmatch(bare(words[at - 1].text))
        and bool(_FAREWELL_START.match(plain(words[at : at + 4])) or _starts_clause(words, at))
    )


def as_sentence(words: Sequence[Word]) -> tuple[Word, ...]:
    """Part of a sentence, with a capital and a full stop of its own."""
    mended = [replace(words[0], text=capitalized(words[0].text)), *words[1:]]
    if not set(split_punctuation(mended[-1].text).after) & set(".?!…"):
        mended[-1] = replace(mended[-1], text=mended[-1].text.rstrip(",;:—–-") + ".")
    return tuple(mended)
