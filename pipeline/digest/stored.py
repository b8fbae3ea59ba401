"""Reads the transcripts that a batch left in its folder."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from vidgist.batch.report import RESULTS
from vidgist.result import Result
from vidgist.stages.core.errors import InputError

_JOURNAL = Path(".vidgist", "journal.sqlite")
_FIRST_KEY = b'{"format_version"'


def find_results(path: Path) -> Path | None:
    """The file of results, if `path` is one or is a batch's folder."""
    if os.path.isfile(path / _JOURNAL):  # noqa: PTH113 (Path.is_file can raise)
        return path / RESULTS
    for file in (path / RESULTS, path):
        if file.suffix == ".jsonl" and os.path.isfile(file) and os.access(file, os.R_OK):  # noqa: PTH113
            with file.open("rb") as lines:
                if lines.read(len(_FIRST_KEY)) == _FIRST_KEY:
                    return file
    return None


def is_masked(results: Path) -> bool:
    """Whether the batch's journal vouches that it was run with anonymization on."""
    if results.name != RESULTS:
        return False
    address = f"{(results.parent / _JOURNAL).absolute().as_uri()}?mode=ro"
    try:
        with closing(sqlite3.connect(address, uri=True)) as journal:
            (unmasked,) = journal.execute("SELECT count(*) FROM unmasked").fetchone()
    except sqlite3.Error:
        return False
    # A run that masked the items again may have been stopped before it rewrote this file.
    return not unmasked and results.stat().st_mtime >= (results.parent / _JOURNAL).stat().st_mtime


def read_results(results: Path) -> Iterator[Result]:
    try:
        with results.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                if not line.strip():
                    continue
                try:
                    yield Result.from_dict(json.loads(line))
                except (ValueError, TypeError, AttributeError, InputError):
                    yield Result(f"{RESULTS}:{number}", error="This line is not a whole result.")
    except FileNotFoundError:
        raise InputError("The batch has not finished: run its command again first.") from None
    except OSError as error:
        raise InputError(f"The batch's results cannot be read: {error.strerror}.") from None
