"""The output formats by name."""

import json

from vidgist.render import documents, subtitles
from vidgist.result import Result
from vidgist.stages.core.errors import InputError, SettingsError

FORMATS = {
    "terminal": ".txt",
    "markdown": ".md",
    "text": ".txt",
    "json": ".json",
    "html": ".html",
    "srt": ".srt",
    "vtt": ".vtt",
    "chapters": ".chapters.txt",
    "chapters-vtt": ".chapters.vtt",
}
"""Each format's file suffix."""


def render(
    result: Result, format: str, *, styled: bool | None = None, sound: bytes | None = None
) -> str:
    """The whole output, ending in a newline.

    `styled` says whether "terminal" may use colour; by default, if standard output is a terminal.
    `sound` is an MP3 for "html" to hold.
    """
    if format not in FORMATS:
        raise SettingsError(f"Unknown format {format!r}: choose from {', '.join(FORMATS)}.")
    if format == "json":
        return json.dumps(result.to_dict(), ensure_ascii=False, indent=2) + "\n"
    if result.error:
        raise InputError(result.error)
    if format == "terminal":
        from vidgist.render.terminal import terminal

        return terminal(result, styled)
    if format == "html":
        from vidgist.render.page import page

        return page(result, sound)
    return {
        "markdown": documents.markdown,
        "text": documents.text,
        "srt": subtitles.srt,
        "vtt": subtitles.vtt,
        "chapters": subtitles.chapter_lines,
        "chapters-vtt": subtitles.chapters_vtt,
    }[format](result)
