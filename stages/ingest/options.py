"""What a caller can choose about reading an input, and the limits on inputs."""

from dataclasses import dataclass, field
from pathlib import Path

from vidgist.stages.core.errors import InputError
from vidgist.stages.core.transcript import Seconds

MAX_TEXT_BYTES = 100 * 10**6
MAX_WORDS = 2_000_000

SITE_SAID = "The URL cannot be read: "
"""Opens the only errors that pass on words which are not ours."""


@dataclass(frozen=True, slots=True)
class IngestOptions:
    force_asr: bool = False
    """For a URL, take the audio even if there are captions."""
    audio_track: int | None = None
    """Which audio track of a file to use, counted from 1. None is the file's default track."""
    language: str | None = None
    """The code of the spoken language, if known. It chooses among several audio tracks."""
    cookies: str | Path | None = None
    """A Netscape cookie file, which is only read."""
    proxy: str | None = field(default=None, repr=False)
    retries: int = 4
    retry_wait: Seconds = 1.0
    """The pause before the first retry. It doubles each time."""
    stall_timeout: Seconds = 30.0
    max_hours: float = 48.0
    max_download_bytes: int = 20 * 10**9

    def check_duration(self, duration: Seconds | None) -> None:
        if duration and duration > self.max_hours * 3600:
            raise InputError(f"The recording is longer than the limit of {self.max_hours:g} hours.")

    def check_size(self, size: int) -> None:
        if size > self.max_download_bytes:
            limit = self.max_download_bytes / 10**9
            raise InputError(f"The input is larger than the limit of {limit:g} GB.")


@dataclass(frozen=True, slots=True)
class Entry:
    """One video of a playlist, channel or feed."""

    id: str
    """The same on every run, wherever the video stands in the list. It holds no secret."""
    url: str = field(repr=False)
    """What to pass to `ingest`."""
    title: str | None = None
