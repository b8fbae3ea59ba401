"""Turns a URL, a file or standard input into a transcript, or into sound to be transcribed.

Errors never name the source, which may hold a name or a secret: the caller knows it.
Everything here may be called from several threads at once.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vidgist.stages.core.audio import Recording
from vidgist.stages.core.transcript import Transcript
from vidgist.stages.ingest.files import (
    MEDIA_SUFFIXES,
    captions_beside,
    read_file,
    read_standard_input,
)
from vidgist.stages.ingest.options import SITE_SAID, Entry, IngestOptions
from vidgist.stages.ingest.text import decode_text, read_text

__all__ = [
    "MEDIA_SUFFIXES",
    "SITE_SAID",
    "Entry",
    "IngestOptions",
    "captions_beside",
    "decode_text",
    "ingest",
    "is_url",
    "list_videos",
    "read_text",
]

_DEFAULTS = IngestOptions()


def is_url(source: str) -> bool:
    return bool(
        re.match(r"\s*[a-zA-Z][a-zA-Z0-9+.-]+://", source)
        or (
            re.match(r"(?:www\.[\w.-]+|(?:m\.)?youtube\.com|youtu\.be|vimeo\.com)/", source)
            and not Path(source.partition("/")[0]).exists()
        )
    )


@contextmanager
def ingest(source: str, options: IngestOptions = _DEFAULTS) -> Iterator[Transcript | Recording]:
    """Read a URL, a path, or "-" for standard input. No download is left behind."""
    if source == "-":
        yield read_standard_input(options)
    elif is_url(source):
        from vidgist.stages.ingest.web import read_url

        yield read_url(source, options)
    else:
        yield read_file(Path(source), options)


def list_videos(
    url: str, options: IngestOptions = _DEFAULTS, limit: int | None = None
) -> list[Entry]:
    """The first `limit` videos of a playlist, channel or feed. A single video gives itself."""
    from vidgist.stages.ingest.listing import list_entries

    return list_entries(url, options, limit)
