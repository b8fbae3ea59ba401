"""One input, to stdout or to a file."""

import os
import sys
from pathlib import Path

from vidgist.api import process
from vidgist.cli.display import progress_bars
from vidgist.files import check_writable, replacing
from vidgist.render import FORMATS, render
from vidgist.render.common import printable
from vidgist.settings import Settings
from vidgist.source import Source
from vidgist.stages.core.errors import SettingsError, VidgistError
from vidgist.stages.ingest import MEDIA_SUFFIXES

_STDOUT = (None, "-", "/dev/stdout")
_MORE_SUFFIXES = {".markdown": "markdown", ".htm": "html"}
_UNWRITTEN_SUFFIXES = {".pdf", ".docx", ".csv", ".jsonl", *MEDIA_SUFFIXES}


def run_one(
    location: str,
    format: str | None,
    output: str | None,
    settings: Settings,
    *,
    with_summary: bool,
) -> None:
    if not location.strip():
        raise SettingsError("The input's name is empty.")
    path = None if output is None or output in _STDOUT else Path(output).expanduser()
    format = _choose_format(format, path)
    if path and output != os.devnull:
        used = ["/dev/stdin" if location == "-" else location, settings.cookies]
        check_writable(path, "The output", [*used, settings.names_file])

    with progress_bars():
        outcome = process(Source.at(location), settings, with_summary=with_summary)
    result = outcome.result
    if result.error:
        if format == "json" and not path:
            _print(render(result, format))
        raise VidgistError(result.error)
    if not path:
        _print(render(result, format))
    elif output != os.devnull:
        with replacing(Path(os.path.realpath(path))) as file:
            file.write(render(result, format, styled=False).encode(errors="replace"))
    if format != "json":
        for warning in result.warnings:
            print(f"vidgist: {printable(warning)}", file=sys.stderr)


def _choose_format(format: str | None, path: Path | None) -> str:
    if format is not None:
        if format not in FORMATS:
            raise SettingsError(f"Unknown format {format!r}: choose from {', '.join(FORMATS)}.")
        return format
    if path is None:
        return "terminal"
    by_suffix = {suffix: name for name, suffix in FORMATS.items()} | _MORE_SUFFIXES
    for suffix in ("".join(path.suffixes[-2:]).lower(), path.suffix.lower()):
        if suffix in by_suffix:
            return by_suffix[suffix]
    if suffix in _UNWRITTEN_SUFFIXES:
        raise SettingsError(f"There is no {suffix} format: choose from {', '.join(FORMATS)}.")
    return "text"


def _print(text: str) -> None:
    """In UTF-8 whatever the locale, as in a file."""
    sys.stdout.buffer.write(text.encode(errors="replace"))
    sys.stdout.buffer.flush()
