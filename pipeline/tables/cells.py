"""Headings and cells, however they are written."""

import math
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from vidgist.stages.core.errors import InputError

MAX_ROW_CHARACTERS = 20_000_000

Row = tuple[int, Mapping[str, Any] | str]
"""A line or row number, with the row's cells or what is wrong with it."""

ColumnFinder = Callable[[tuple[str, ...]], Sequence[str | None]]
"""Picks the wanted headings, or raises NoColumnError if the line is not the header."""

_PLAUSIBLE_HEADING = re.compile(r"[^,;\t|]{1,40}")
_SURROGATE = re.compile("[\ud800-\udfff]")


class NoColumnError(InputError):
    """These are not the headings that were looked for."""


def headings_named(name: str, headings: Sequence[str]) -> list[str]:
    """Those spelled as `name`, or failing that, those that differ only in case and marks."""
    return [heading for heading in headings if heading == name] or [
        heading for heading in headings if plain_heading(heading) == plain_heading(name)
    ]


def headings_like(patterns: Iterable[str], headings: Iterable[str]) -> list[str]:
    """Those that match the first pattern that any matches."""
    plausible = list(filter(_PLAUSIBLE_HEADING.fullmatch, headings))
    tiers = ([h for h in plausible if re.fullmatch(p, plain_heading(h))] for p in patterns)
    return next(filter(None, tiers), [])


def plain_heading(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))).lower()


def cell_text(value: object) -> str:
    if is_missing(value):
        return ""
    if not isinstance(value, str | int | float | os.PathLike):
        raise InputError(f"The row holds a {type(value).__name__} where text is expected.")
    text = str(value)
    if len(text) > MAX_ROW_CHARACTERS:
        raise InputError(f"The row is longer than the limit of {MAX_ROW_CHARACTERS:,} characters.")
    if _SURROGATE.search(text):
        raise InputError("The row is not valid Unicode. Save the table as UTF-8.")
    return text


def is_missing(value: object) -> bool:
    """pandas writes an empty cell as NaN."""
    return value is None or (isinstance(value, float) and math.isnan(value))
