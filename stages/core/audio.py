"""Sound as ingest hands it to speech recognition."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from vidgist.stages.core.transcript import Chapter, Seconds

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SAMPLE_RATE = 16_000


@dataclass(frozen=True, slots=True)
class Recording:
    read: Callable[[], Iterator["NDArray[np.float32]"]]
    """Starts a new pass over the sound: mono blocks of any length, in [-1, 1].

    Sample n is at n / SAMPLE_RATE seconds in the original; a late start or a gap is silence.
    """
    duration: Seconds | None = None
    title: str | None = None
    chapters: tuple[Chapter, ...] = ()
    warnings: tuple[str, ...] = ()
