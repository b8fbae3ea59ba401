"""An evaluation's own choices. This imports nothing heavy, since --help shows them."""

from dataclasses import dataclass
from pathlib import Path

from vidgist.stages.core.errors import SettingsError

CLOSE = 0.25
"""On How2's validation split, most neighbours below this cosine are from another series."""


@dataclass(frozen=True, slots=True)
class Options:
    split: str | None
    train: str | None
    close: float
    match_length: bool
    limit: int | None
    save_predictions: Path | None

    def __post_init__(self) -> None:
        if self.limit is not None and self.limit < 1:
            raise SettingsError("The limit must be at least 1.")
        if not 0 < self.close <= 1:
            raise SettingsError("A close neighbour's cosine must be above 0 and at most 1.")
