"""What every text format is parsed into, before speakers and sound tags are dealt with."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from vidgist.stages.core.transcript import Seconds

CLOCK = r"(?:\d{1,3}:)?\d{1,3}:\d\d(?:[.,]\d{1,9})?"
SECONDS_PER_WORD = 0.4


class Piece(NamedTuple):
    """Plain text with one time span: a whole caption, or one word of it."""

    text: str
    start: Seconds | None = None
    end: Seconds | None = None


@dataclass(frozen=True, slots=True)
class Cue:
    pieces: tuple[Piece, ...]
    """Joined without spaces, these give the cue's text."""
    speaker: str | None = None
    opens: bool = False
    """Whether the source is sure that a new sentence starts here."""

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


def clock_seconds(clock: str) -> Seconds:
    """Read 1:02:03.5, 02:03,5 or 3.5."""
    total = 0.0
    for part in clock.replace(",", ".").split(":"):
        total = total * 60 + float(part)
    return seconds(total)


def seconds(value: str | float) -> Seconds:
    time = float(value)
    if not math.isfinite(time):
        raise ValueError("a time is not a number")
    return round(max(time, 0.0), 3)


def likely_end(text: str, start: Seconds) -> Seconds:
    """When `text` would end at an ordinary pace, for sources that give only a start."""
    return round(start + SECONDS_PER_WORD * max(len(text.split()), 1), 3)


def pieces_from_onsets(onsets: list[tuple[str, Seconds]], end: Seconds) -> tuple[Piece, ...]:
    """Each text lasts until the next one starts."""
    ends = [start for _, start in onsets[1:]] + [end]
    return tuple(
        Piece(text, start, max(start, stop))
        for (text, start), stop in zip(onsets, ends, strict=False)
    )
