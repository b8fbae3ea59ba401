"""Finds a given phrase however it is written: in any case, with or without accents and hyphens."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from vidgist.stages.anonymize.record import Edit
from vidgist.stages.core.spelling import MASK

_RUN = re.compile(r"\d+|[^\W\d_]+|[^\w\s'’.,-]")
_JOINT = r"(?:%20|[\s_.,+'’‐‑–-])*"


def find_phrases(text: str, phrases: Iterable[str], label: str) -> Iterator[Edit]:
    patterns = [_pattern(runs) for phrase in phrases if (runs := _RUN.findall(_plain(phrase)))]
    if patterns:
        plain = _plain(MASK.sub(lambda found: "\0" * len(found[0]), text))
        for pattern in patterns:
            yield from (Edit(*found.span(), label) for found in re.finditer(pattern, plain))


def _pattern(runs: list[str]) -> str:
    """It may take a plural, but is never part of a longer word or number."""
    first, last = (r"\d" if run.isdigit() else r"[^\W\d_]" for run in (runs[0], runs[-1]))
    return rf"(?<!{first}){_JOINT.join(map(re.escape, runs))}s?(?!{last})"


def _plain(text: str) -> str:
    """In lower case and without accents, with every character in its place."""
    if text.isascii():
        return text.lower()
    return "".join(unicodedata.normalize("NFD", character.lower())[0] for character in text)
