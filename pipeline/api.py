"""The functions that `vidgist` exports for one input."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING

from vidgist.files import check_writable, replacing
from vidgist.result import Result
from vidgist.stages.core.errors import SettingsError

if TYPE_CHECKING:
    from vidgist.run import Outcome
    from vidgist.settings import Settings
    from vidgist.source import Source

Location = str | os.PathLike[str]


def summarize(
    source: Location | None = None, settings: "Settings | None" = None, *, text: str | None = None
) -> Result:
    """Summarize a URL or a file, or else `text`. A failure raises a VidgistError."""
    return _result(process(_source(source, text), settings, with_summary=True))


def transcribe(
    source: Location | None = None, settings: "Settings | None" = None, *, text: str | None = None
) -> Result:
    """Like `summarize`, but stop at the cleaned transcript."""
    return _result(process(_source(source, text), settings, with_summary=False))


def process(source: "Source", settings: "Settings | None", *, with_summary: bool) -> "Outcome":
    from vidgist.run import Pipeline
    from vidgist.settings import Settings

    settings = settings or Settings()
    pipeline = Pipeline(settings, with_summary=with_summary)
    if settings.names_file:
        check_writable(settings.names_file, "The names file", [source.location, settings.cookies])
    (outcome,) = pipeline.run([source], name_failures=False)
    if settings.names_file and not outcome.failure:
        with replacing(Path(os.path.realpath(settings.names_file)), private=True) as file:
            file.write(json.dumps(outcome.names, ensure_ascii=False, indent=2).encode() + b"\n")
    return outcome


def _source(location: Location | None, text: str | None) -> "Source":
    from vidgist.source import Source

    if (location is None) == (text is None):
        raise SettingsError("Give either a path or URL, or text=.")
    return Source("-", text=text) if location is None else Source.at(os.fspath(location))


def _result(outcome: "Outcome") -> Result:
    if outcome.failure:
        raise outcome.failure(outcome.result.error)
    return outcome.result
