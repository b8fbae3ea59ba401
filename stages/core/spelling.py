"""Takes a written word apart: the punctuation around it, and the word itself."""

import re
from functools import lru_cache
from typing import NamedTuple

TITLES = frozenset(
    "mr mrs ms mx dr prof st sr jr rev hon gen col lt sgt capt gov sen rep pres fr messrs".split()  # noqa: SIM905
)
"""Abbreviations that stand beside a name, whose full stop ends no sentence."""

CODE = re.compile(r"[/@_=\\<>()]|\w\.\w\w|^[-.$#]|\d")
"""Marks a number, an address or a term from a program."""

_OPENERS = "\"'“‘([{«¿¡—–-…*_"
_CLOSERS = "\"'”’)]}».,;:!?…—–-*_"
_POSSESSIVE = re.compile(r"['’](?:s|ll|d|ve|re)$", re.IGNORECASE)

MASK = re.compile(
    r"\[(?:Person|Organization|Place|Email|Phone|Address|Card|Account|Handle|Credentials|Hidden"
    r"|Redacted|REDACTED)(?: \d+)?\]"
)
"""A label that hides something. [Music] and [Ines] have the same shape, and are not labels."""


class Parts(NamedTuple):
    before: str
    core: str
    after: str


@lru_cache(maxsize=50_000)
def split_punctuation(word: str) -> Parts:
    """`("Sam's?")` gives `("`, `Sam's` and `?")`. The marks inside 3.5 and C++ stay in the core."""
    rest = word.lstrip(_OPENERS)
    core = rest.rstrip(_CLOSERS)
    return Parts(word[: len(word) - len(rest)], core, rest[len(core) :])


def split_clitic(word: str) -> Parts:
    """As `split_punctuation`, with a final 's or 'll moved out of the core as well."""
    before, core, after = split_punctuation(word)
    stem = _POSSESSIVE.sub("", core) or core
    return Parts(before, stem, core[len(stem) :] + after)


def bare(word: str) -> str:
    """The word as speech recognition without punctuation would spell it."""
    return split_punctuation(word).core.lower().replace("’", "'")


def is_mask(word: str) -> bool:
    """Whether the word is a label such as [Person 1] or [Email]."""
    return "[" in word and MASK.search(word) is not None


def capitalized(word: str) -> str:
    """The word with a capital, unless its spelling matters, as that of node.js or iPhone does."""
    before, core, after = split_punctuation(word)
    if not core.islower() or CODE.search(core) or before.endswith(("-", "_")):
        return word
    return before + core[0].title() + core[1:] + after
