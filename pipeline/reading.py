"""Opens a source, and tells without opening it whether it has changed."""

import re
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from pathlib import Path

from vidgist.cache import file_state
from vidgist.settings import Settings
from vidgist.source import Source
from vidgist.stages import ingest
from vidgist.stages.core.audio import Recording
from vidgist.stages.core.errors import InputError
from vidgist.stages.core.transcript import Seconds, Transcript
from vidgist.stages.ingest.files import info_beside

Content = Transcript | Recording
Opener = Callable[[str, ingest.IngestOptions], AbstractContextManager[Content]]

# On these sites a video cannot be replaced, though its captions can be corrected.
_LASTING_URL = re.compile(r"(https?://)?((www|m)\.)?(youtube\.com/(watch\?|shorts/)|youtu\.be/)")
_DAY = 24 * 3600
_CLOCK_TICK_NS = 2 * 10**9
"""The coarsest file times in use. Within one tick, a second edit may leave them as they were."""


def ingest_options(settings: Settings) -> ingest.IngestOptions:
    return ingest.IngestOptions(
        force_asr=settings.force_asr,
        audio_track=settings.audio_track,
        language=settings.language,
        cookies=settings.cookies,
        proxy=settings.proxy,
    )


def is_one_video(url: str) -> bool:
    """Whether the address alone shows that this is no playlist, which saves asking the site."""
    suffix = "." + re.split(r"[?#]", url)[0].rpartition(".")[2].lower()
    return bool(_LASTING_URL.match(url) and "v=" in url) or suffix in ingest.MEDIA_SUFFIXES


def read(source: Source, settings: Settings, opener: Opener, stack: ExitStack) -> Content:
    """The source's words or sound, which last until `stack` closes."""
    if source.location is None:
        content: Content = ingest.read_text(source.text or "")
        return replace(content, title=content.title or source.title)
    options, notes = ingest_options(settings), []
    for location in filter(None, (source.captions, source.location)):
        try:
            content = stack.enter_context(opener(location, options))
            break
        except InputError as error:
            if location == source.location:
                raise
            notes.append(f"The captions beside the file were not used. {error}")
    return replace(
        content, title=content.title or source.title, warnings=(*notes, *content.warnings)
    )


def files_state(source: Source) -> list[tuple[str, int, int, int]]:
    """The size and times of each regular file that reading the source may touch."""
    if source.location in (None, "-") or source.url:
        return []
    path = Path(source.location)
    states = []
    captions = Path(source.captions) if source.captions else None
    for file in filter(None, (path, info_beside(path), captions)):
        try:
            if file.is_file():
                states.append(file_state(file))
            elif file == path:
                break
        except OSError:
            continue
    return states


def shelf_life(source: Source) -> Seconds:
    """How long what was read from the source can stand in for reading it again."""
    if source.url:
        return _DAY if _LASTING_URL.match(source.url) else 0
    states = files_state(source)
    settled = time.time_ns() - _CLOCK_TICK_NS
    return float("inf") if states and all(state[3] < settled for state in states) else 0
