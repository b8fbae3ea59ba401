"""Finds a table's columns, and turns a row into a source."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from vidgist.batch.options import Columns
from vidgist.source import Source
from vidgist.stages.core.errors import InputError
from vidgist.stages.ingest import is_url
from vidgist.stages.ingest.markup import one_line
from vidgist.tables.cells import NoColumnError, cell_text, headings_like, headings_named, is_missing

# For each role, the most telling headings first. A heading may have words before these.
_HEADINGS = {
    # Ids are not masked, so a "speaker id" must not be taken for one.
    "id": (
        "id",
        "video id|item id|uid|uuid|guid|key",
        "(talk|episode|clip|doc|document|file|recording|meeting|call|lecture|transcript|row) id",
    ),
    "text": (
        "text|transcripts?|transcription",
        "(.+ )?(transcripts?|transcription)( text)?",
        "content|body|captions|subtitles|(full|raw|plain|video) text",
    ),
    "url": ("urls?", "links?|(video|webpage|youtube|audio|media) (url|link)", ".+ (url|link)"),
    "path": ("path|file|file ?(path|name)",),
    "title": ("title", "video title"),
}


class Layout(NamedTuple):
    """The heading of each role, as it is written."""

    id: str | None
    text: str | None
    url: str | None
    path: str | None
    title: str | None


@lru_cache(maxsize=16)
def find_layout(headings: tuple[str, ...], columns: Columns) -> Layout:
    """Messages quote no heading: in a table without any, that would be the user's text."""
    found: dict[str, str | None] = dict.fromkeys(Layout._fields)
    named = {"id": columns.id, "text": columns.text, "url": columns.url}
    for role, name in named.items():
        if name is not None:
            matches = headings_named(name, headings)
            if not matches:
                raise NoColumnError(f"There is no column {name!r}, as --{role}-column has it.")
            found[role] = _only(matches, role)
    if found["url"]:
        found["path"] = found["url"]
    for role, patterns in _HEADINGS.items():
        is_settled = role in ("text", "url", "path") and (columns.text or columns.url)
        if found[role] or is_settled:
            continue
        matches = headings_like(patterns, (h for h in headings if h not in found.values()))
        is_needed = role in ("id", "text") or (role == "url" and not found["text"])
        if len(matches) == 1 or (matches and is_needed):
            found[role] = _only(matches, role)
    if not (found["text"] or found["url"] or found["path"]):
        raise NoColumnError(
            'No column is called "text", "transcript", "url" or "path". '
            "Name one with --text-column or --url-column."
        )
    return Layout(**found)


def row_source(row: Mapping[str, Any], columns: Columns, name: str, folder: Path) -> Source:
    """`name` says where the row is. A path in it is relative to `folder`."""
    source = Source(name)
    try:
        layout = find_layout(tuple(map(str, row)), columns)
    except InputError as error:
        return replace(_with_id(source, row.get(columns.id or "id")), problem=str(error))
    source = _with_id(source, layout.id and row[layout.id])
    try:
        text, url, path, title = (_cell(row, heading) for heading in layout[1:])
    except InputError as error:
        return replace(source, problem=str(error))
    source = replace(source, title=one_line(title))
    if text:
        return replace(source, text=text)
    # A table from elsewhere must not pass a local file off as a URL.
    if location := next(filter(is_url, (url, path)), path and str(folder / path)):
        name = source.name if source.id is not None else Source.at(location).name
        return replace(source, name=name, location=location)
    if url:
        return replace(source, problem="The row's URL does not start with http:// or https://.")
    return replace(source, problem="The row is empty: it has no text and no URL.")


def _with_id(source: Source, value: object) -> Source:
    if is_missing(value) or not (id := str(value)).strip():
        return source
    return replace(source, name=id[:200], id=id)


def _cell(row: Mapping[str, Any], heading: str | None) -> str:
    return "" if heading is None else cell_text(row[heading]).strip()


def _only(matches: list[str], role: str) -> str:
    if len(matches) > 1:
        raise InputError(f"Several columns could hold the {role}: name one with --{role}-column.")
    return matches[0]
