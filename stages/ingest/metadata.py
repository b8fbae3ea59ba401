"""The title and chapters in yt-dlp's description of a video."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar
from urllib.parse import unquote

from vidgist.stages.core.audio import Recording
from vidgist.stages.core.transcript import Chapter, Transcript
from vidgist.stages.ingest.cues import seconds
from vidgist.stages.ingest.markup import one_line

Info = Mapping[str, Any]
Content = TypeVar("Content", Transcript, Recording)


def with_metadata(content: Content, info: Info) -> Content:
    chapters = tuple(
        Chapter(
            title,
            seconds(chapter["start_time"]),
            chapter.get("end_time") and seconds(chapter["end_time"]),
        )
        for chapter in info.get("chapters") or ()
        if (title := one_line(chapter.get("title"))) and not title.startswith("<Untitled Chapter")
    )
    return replace(
        content, title=_title(info) or content.title, chapters=chapters or content.chapters
    )


def with_warnings(content: Content, *warnings: str) -> Content:
    return replace(content, warnings=(*content.warnings, *warnings))


def _title(info: Info) -> str | None:
    """Where a page has no title, yt-dlp makes one from the file name, which is not a title."""
    title = one_line(info.get("title"))
    name = unquote(info.get("webpage_url_basename") or "")
    if title and info.get("extractor") == "html5":
        title = title.removesuffix(" (1)")
    return None if title in (name, name.rpartition(".")[0]) else title
