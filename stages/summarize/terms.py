"""The words that carry a sentence's meaning."""

import re
from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer

from vidgist.stages.core.spelling import MASK

_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)?")

_GRAMMAR = """
a about above across after again against all almost along already also although always am among an
and another any anybody anyone anything anyway are around as at away back be because been before
being below between both but by can cannot could did do does doing done down during each either
else enough even ever every everybody everyone everything few for from further had has have having
he her here hers herself him himself his how however i if in instead into is it its itself least
less many may me might more most much must my myself neither never no nobody none nor not nothing
now of off often on once one ones only onto or other others our ours ourselves out over own per
rather same shall she should since so some somebody somehow someone something sometimes somewhere
still such than that the their theirs them themselves then there therefore these they this those
though through throughout to together too toward towards under unless until up upon us very via was
we were what whatever when whenever where whether which while who whom whose why will with within
without would yet you your yours yourself
"""

_TALK = """
able absolutely actually ahead alright amazing awesome bad basically best better big bit bunch bye
call called came case cause certainly come comes coming cool couple course definitely different
exactly fact feel fine folks get gets getting give given gives go goes going gone gonna good got
gotta great guess guy guys happen happens hello hey hi interesting just keep kind kinda kinds knew
know knows last let lets like likely little look looked looking looks lot lots love made make makes
making maybe mean means mentioned need needs next nice nope obviously oh ok okay people perfect
perhaps please point pretty probably put quite real really right said saw say saying says see seeing
seem seems seen sense sorry sort stuff super sure take takes taking talk talked talking tell thank
thanks thing things think thinking thought time today told totally tried try trying use used uses
using wanna want wanted wants way ways well went whole wow yeah yep yes
"""

GRAMMAR_WORDS = frozenset(_GRAMMAR.split())
COMMON_WORDS = GRAMMAR_WORDS.union(_TALK.split())
"""Words that turn up whatever the topic."""


def tokens(text: str) -> list[str]:
    """The lower-case words of `text`, without labels, and with "'s", "'ll" and "n't" cut off."""
    found = _TOKEN.findall(MASK.sub(" ", text).replace("’", "'").lower())
    return ["not" if token.endswith("n't") else token.partition("'")[0] for token in found]


@lru_cache(maxsize=50_000)
def stem(token: str) -> str:
    return str(EnglishStemmer().stemWord(token))


def is_content(token: str) -> bool:
    return token not in COMMON_WORDS and (len(token) > 2 or not token.isalpha())


def terms(text: str) -> tuple[str, ...]:
    """The stems of the content words of `text`, in order."""
    return tuple(stem(token) for token in tokens(text) if is_content(token))
