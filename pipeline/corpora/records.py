"""What every reader yields."""

from dataclasses import dataclass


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
