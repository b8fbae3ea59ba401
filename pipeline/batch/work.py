"""What passes between a job and its workers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from vidgist.result import Json
from vidgist.source import Names, Source
from vidgist.stages.core.transcript import Seconds


@dataclass(frozen=True, slots=True)
class Pending:
    position: int
    number: int
    fingerprint: str
    source: Source
    losses: int = 0
    """How often a machine was lost while it held this item."""


@dataclass(frozen=True, slots=True)
class Finished:
    result: Json
    name: str
    """The source's name, masked."""
    label: str
    """Masked words to name its files after."""
    files: dict[str, bytes]
    """By suffix."""
    names: Names = field(repr=False)
    timings: Mapping[str, Seconds]
    lacked_model: bool


@dataclass(frozen=True, slots=True)
class Progress:
    """A slow step has begun or advanced. Without a label, it has ended."""

    task: int
    label: str | None = None
    done: float = 0.0
    total: float | None = None


class WorkerLostError(Exception):
    """The worker's machine is gone, through no fault of the items."""


class Worker(Protocol):
    def start(self) -> None:
        """Return once there is somewhere to run. This is called again after a loss."""

    def process(self, group: Sequence[Source], upcoming: Sequence[Source]) -> list[Finished]:
        """Finish `group`, and meanwhile download `upcoming`, which will be the next group."""

    def close(self) -> None:
        """Stop now. This may come from another thread, in the middle of either other call."""
