"""What a job is asked to do."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from vidgist.stages.core.errors import SettingsError
from vidgist.stages.core.transcript import Seconds

if TYPE_CHECKING:
    from vidgist.settings import Settings

BatchInput = str | os.PathLike[str] | Mapping[str, Any]

STALL_TIMEOUT = 900.0


@dataclass(frozen=True, slots=True)
class Columns:
    """A table's columns by name. None is whichever is evident."""

    id: str | None = None
    text: str | None = None
    url: str | None = None


@dataclass(frozen=True, slots=True)
class JobOptions:
    settings: "Settings"
    formats: tuple[str, ...] = ()
    with_summary: bool = True
    limit: int | None = None
    columns: Columns = Columns()
    workers: int | None = None
    stall_timeout: Seconds = STALL_TIMEOUT
    ray: str | None = None

    def __post_init__(self) -> None:
        from vidgist.render import FORMATS

        for format in self.formats:
            if format not in FORMATS:
                raise SettingsError(f"Unknown format {format!r}: choose from {', '.join(FORMATS)}.")
        for name in ("limit", "workers", "stall_timeout"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise SettingsError(f"Wrong value for {name}: it should be greater than 0.")
