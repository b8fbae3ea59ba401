"""One input, to stdout or to a file."""

import sys

from vidgist.api import process
from vidgist.cli.display import progress_bars
from vidgist.cli.output import destination, emit
from vidgist.render import render
from vidgist.render.common import printable
from vidgist.settings import Settings
from vidgist.sound import sound_of
from vidgist.source import Source
from vidgist.stages.core.errors import SettingsError, VidgistError


def run_one(
    location: str,
    format: str | None,
    output: str | None,
    settings: Settings,
    *,
    with_summary: bool,
    with_sound: bool,
) -> None:
    if not location.strip():
        raise SettingsError("The input's name is empty.")
    used = ["/dev/stdin" if location == "-" else location, settings.cookies, settings.names_file]
    path, format = destination(output, format, used)
    if with_sound and (format != "html" or location == "-"):
        raise SettingsError("--embed-recording needs --format html, and a file or URL to read.")

    with progress_bars():
        sound = sound_of(location, settings) if with_sound else None
        result = process(Source.at(location), settings, with_summary=with_summary).result
    if result.error:
        if format == "json" and not path:
            emit(render(result, format), None)
        raise VidgistError(result.error)
    emit(render(result, format, styled=False if path else None, sound=sound), path)
    if format != "json":
        for warning in result.warnings:
            print(f"vidgist: {printable(warning)}", file=sys.stderr)
