"""The title and chapters in yt-dlp's description of a video."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar
from urllib.parse import unquote

from vidgist.stages.core.audio import Recording
from vidgist.stages.core.transcript import Chapter, Transcript
from vidgist.stages.ingest.cues import seconds
from vidgist.stages.ingest.markup import one_line

Info = Mapping[str, Any]
Content = TypeVar("Content", bound=Transcript | Recording)


def with_metadata(content: Content, info: Info) -> Content:
    chapters = tuple(_chapters(info)) or content.chapters
    return replace(content, title=title_of(info) or content.title, chapters=chapters)


def with_warnings(content: Content, *warnings: str) -> Content:
    return replace(content, warnings=(*content.warnings, *warnings))


def title_of(info: Info) -> str | None:
    """Where a page has no title, yt-dlp makes one from the file name, which is not a title."""
    title = one_line(info.get("title")) or ""
    if info.get("extractor") in ("html5", "generic"):
        title = re.sub(r" \(\d+\)$", "", title)
    name = one_line(unquote(info.get("webpage_url_basename") or "")) or ""
    names = {name, re.sub(r"(?: \(\d+\))?\.\w+$", "", name)}
    return None if title in {"", "video", *names} else title


def _chapters(info: Info) -> Iterator[Chapter]:
    chapters = [c for c in info.get("chapters") or () if c.get("start_time") is not None]
    ends = [chapter["start_time"] for chapter in chapters[1:]] + [info.get("duration")]
    for chapter, next_start in zip(chapters, ends, strict=False):
        title, end = one_line(chapter.get("title")), chapter.get("end_time") or next_start
        if title and not title.startswith("<Untitled Chapter"):
            yield Chapter(title, seconds(chapter["start_time"]), seconds(end) if end else None)
