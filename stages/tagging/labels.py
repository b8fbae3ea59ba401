"""What the tagger says about each word. Each head chooses one of its labels."""

from enum import IntEnum
from itertools import accumulate


class Mark(IntEnum):
    """The punctuation after the word."""

    NONE = 0
    COMMA = 1
    PERIOD = 2
    QUESTION = 3


class Case(IntEnum):
    """The word's spelling in the middle of a sentence."""

    LOWER = 0
    TITLE = 1
    UPPER = 2


class Entity(IntEnum):
    NONE = 0
    PERSON = 1
    ORGANIZATION = 2
    PLACE = 3


class Role(IntEnum):
    CONTENT = 0
    INTRO = 1
    OUTRO = 2
    SPONSOR = 3
    PROMOTION = 4


HEADS: tuple[type[IntEnum], ...] = (Mark, Case, Entity, Role)
_EDGES = [0, *accumulate(map(len, HEADS))]
COLUMNS = {head: slice(_EDGES[at], _EDGES[at + 1]) for at, head in enumerate(HEADS)}
LABEL_COUNT = _EDGES[-1]
