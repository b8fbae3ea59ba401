"""The words that Content-F1 counts."""

from collections import Counter

from vidgist.stages.core.overlap import porter_stem, tokens

_HOW2_TEMPLATE = "about expert for free from how in learn on this tips to video with"

# The last line is what remains of "it's", "don't" and the like once they are split.
_FUNCTION_WORDS = """
a an the that these those some any all each every no not other more most such
i me my you your he him his she her it its we us our they them their there
who whom whose which what when where why
am is are was were be been being have has had do does did
will would can could shall should may might must
and or but nor so if as than then because while also
of at by into onto over under up down out off after before
s t n d m ll re ve
"""

_IGNORED = frozenset((_HOW2_TEMPLATE + _FUNCTION_WORDS).split())


def content_words(text: str) -> Counter[str]:
    return Counter(porter_stem(token) for token in tokens(text) if token not in _IGNORED)
