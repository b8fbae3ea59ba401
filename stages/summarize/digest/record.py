"""What is said of many recordings as a whole."""

from dataclasses import dataclass

from vidgist.stages.core.transcript import Seconds


@dataclass(frozen=True, slots=True)
class Citation:
    video: int
    """Its place among the inputs, counted from 1."""
    start: Seconds | None = None
    end: Seconds | None = None


@dataclass(frozen=True, slots=True)
class CitedPoint:
    text: str
    citations: tuple[Citation, ...]
    """Where it comes from, and then where else it is said."""
    quoted: bool = True
    """Whether these are the speaker's own words, and not a model's."""


@dataclass(frozen=True, slots=True)
class Topic:
    name: str
    videos: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class JointSummary:
    text: str
    """The sentences, or without them the points; or else that the question is not covered."""
    sentences: tuple[CitedPoint, ...] = ()
    """The overview or answer that a summarizer wrote."""
    points: tuple[CitedPoint, ...] = ()
    topics: tuple[Topic, ...] = ()
    """What several videos dwell on."""
    passages: tuple[Citation, ...] = ()
    """The stretches that bear on a question."""
