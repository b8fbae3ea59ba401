"""Where a command's result goes, and in which format."""

import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from vidgist.files import check_writable, replacing
from vidgist.render import FORMATS
from vidgist.stages.core.errors import SettingsError
from vidgist.stages.ingest import MEDIA_SUFFIXES

_STDOUT = ("-", "/dev/stdout")
_MORE_SUFFIXES = {".markdown": "markdown", ".htm": "html"}
_UNWRITTEN_SUFFIXES = {".pdf", ".docx", ".csv", ".jsonl", *MEDIA_SUFFIXES}


def destination(
    output: str | None,
    format: str | None,
    used: Iterable[str | Path | None],
    formats: Mapping[str, str] = FORMATS,
) -> tuple[Path | None, str]:
    """The file, or None for stdout, and the format. The file may be none of those `used`."""
    path = None if output is None or output in _STDOUT else Path(output).expanduser()
    format = _choose_format(format, path, formats)
    if path and output != os.devnull:
        check_writable(path, "The output", used)
    return path, format


def emit(text: str, path: Path | None) -> None:
    """In UTF-8, whatever the locale."""
    data = text.encode(errors="replace")
    if path is None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    elif path != Path(os.devnull):
        with replacing(Path(os.path.realpath(path))) as file:
            file.write(data)


def _choose_format(format: str | None, path: Path | None, formats: Mapping[str, str]) -> str:
    choices = f"choose from {', '.join(formats)}."
    if format is not None:
        if format not in formats:
            raise SettingsError(f"Unknown format {format!r}: {choices}")
        return format
    if path is None:
        return "terminal"
    by_suffix = {suffix: name for name, suffix in FORMATS.items()} | _MORE_SUFFIXES
    for suffix in ("".join(path.suffixes[-2:]).lower(), path.suffix.lower()):
        if by_suffix.get(suffix) in formats:
            return by_suffix[suffix]
    if suffix in by_suffix or suffix in _UNWRITTEN_SUFFIXES:
        raise SettingsError(f"There is no {suffix} format: {choices}")
    return "text"
