"""What a job tells its caller."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from vidgist.result import Result
from vidgist.stages.core.transcript import Seconds

RESULTS = "results.jsonl"


@dataclass(frozen=True, slots=True)
class Failure:
    position: int
    """The input's line in results.jsonl, counted from 1."""
    name: str
    error: str


@dataclass(frozen=True, slots=True)
class Throughput:
    items: int = 0
    seconds: Seconds = 0.0
    """Summed over the workers."""

    @property
    def items_per_second(self) -> float:
        return self.items / self.seconds if self.seconds else 0.0


@dataclass(frozen=True, slots=True)
class Report:
    folder: Path
    done: int
    skipped: int
    """Inputs that an earlier run had finished."""
    failed: int
    ignored: int
    """Files in the input folders that are of a kind that holds no speech."""
    seconds: Seconds
    stages: Mapping[str, Throughput]

    def results(self) -> Iterator[Result]:
        """Every input's result in input order, read from the folder one at a time."""
        with (self.folder / RESULTS).open("rb") as lines:
            for line in lines:
                yield Result.from_dict(json.loads(line))
