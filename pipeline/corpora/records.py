"""What every reader is asked, and what it yields."""

import re
from dataclasses import dataclass
from pathlib import Path

from vidgist.corpora.splits import SplitLists
from vidgist.stages.core.errors import InputError
from vidgist.tables.cells import cell_text


@dataclass(frozen=True, slots=True)
class Pair:
    """Text and summary hold a line break where the corpus marks a sentence or paragraph."""

    id: str
    text: str
    summary: str
    """Empty for unlabelled text."""
    group: str | None = None
    """Shared by the documents of one series or cluster."""


@dataclass(frozen=True, slots=True)
class BadRow:
    place: str
    """The file, and the line or row in it."""
    cause: str
    """Quotes nothing of the row, so rows can be counted by cause."""


@dataclass(frozen=True, slots=True)
class Wanted:
    """Which rows and columns to read."""

    split: str | None = None
    labelled: bool = True
    text_column: str | None = None
    summary_column: str | None = None


@dataclass(frozen=True, slots=True)
class CorpusFile:
    path: Path
    name: str
    """Its path within the corpus."""
    format: str
    lists: SplitLists
    split: str | None = None
    """The one that its path names."""


def checked(pair: Pair, place: str, wanted: Wanted) -> Pair | BadRow:
    if not pair.text.strip():
        return BadRow(place, "The text is empty.")
    if wanted.labelled and not pair.summary.strip():
        return BadRow(place, "The summary is empty.")
    try:
        summary = cell_text(pair.summary) if wanted.labelled else ""
        return Pair(pair.id, cell_text(pair.text), summary, pair.group)
    except InputError as error:
        return BadRow(place, str(error))


def unreadable_row(place: str, problem: str) -> BadRow:
    """The place holds the line's number, so the cause need not."""
    return BadRow(place, re.sub(r"^(Line|Entry) \d+", "The row", problem))
