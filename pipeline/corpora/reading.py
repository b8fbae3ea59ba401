"""Reads a corpus from wherever it is, in whichever format."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from vidgist.corpora import hub
from vidgist.corpora.files import find_files, in_split
from vidgist.corpora.how2 import read_how2
from vidgist.corpora.pairs import read_pairs
from vidgist.corpora.records import BadRow, CorpusFile, Pair, Wanted
from vidgist.corpora.splits import SplitError, canonical
from vidgist.corpora.stories import read_story
from vidgist.corpora.unlabelled import read_howto100m, read_results, read_transcript
from vidgist.corpora.wikihow import read_wikihow
from vidgist.stages.core.errors import InputError, SettingsError
from vidgist.tables.lines import explaining

_READERS: dict[str, Callable[[CorpusFile, Wanted], Iterator[Pair | BadRow]]] = {
    "pairs": read_pairs,
    "stories": read_story,
    "wikihow": read_wikihow,
    "how2": read_how2,
    "howto100m": read_howto100m,
    "batch": read_results,
    "transcripts": read_transcript,
}
_UNLABELLED = ("howto100m", "batch", "transcripts")

FORMATS = ("auto", *_READERS, "hub")


def read_corpus(
    location: str | Path,
    *,
    format: str = "auto",
    split: str | None = None,
    labelled: bool = True,
    text_column: str | None = None,
    summary_column: str | None = None,
) -> Iterator[Pair | BadRow]:
    """Stream a file, a folder or a data set on the hub, in the same order every time.

    A bad row or file costs only itself. If no pair at all can be read, this raises InputError.
    Without `labelled`, no summary is needed and none is read.
    """
    if format not in FORMATS:
        raise SettingsError(f"Unknown format {format!r}: choose from {', '.join(FORMATS)}.")
    wanted = Wanted(canonical(split) if split else None, labelled, text_column, summary_column)
    is_empty, first_bad = True, None
    try:
        for row in _rows(location, format, wanted):
            if isinstance(row, Pair):
                is_empty = False
            else:
                first_bad = first_bad or row
            yield row
        if is_empty and first_bad:
            raise InputError(f"No row can be used. {first_bad.place}: {first_bad.cause}")
        if is_empty:
            raise InputError(
                f"There are no rows in its {split} split." if split else "It is empty."
            )
    except InputError as error:
        raise InputError(f"{location}: {error}") from None


def _rows(location: str | Path, format: str, wanted: Wanted) -> Iterator[Pair | BadRow]:
    root = Path(os.path.expanduser(location))  # noqa: PTH111 (Path's raises on "~draft.csv")
    with explaining("corpus"):
        exists = bool(location) and root.exists()
        is_name = not exists and isinstance(location, str) and hub.is_hub_name(location)
        if format == "hub" or (format == "auto" and (is_name or hub.is_saved_data_set(root))):
            # A download that breaks off is an error: the next try may bring the rest.
            return hub.read_data_set(str(root), wanted)
        if not exists:
            raise InputError("There is no such file or folder.")
        files = in_split(_usable(find_files(root, format, wanted), wanted), root, wanted.split)
    return (row for file in files for row in _file_rows(file, wanted, alone=len(files) == 1))


def _usable(files: list[CorpusFile], wanted: Wanted) -> list[CorpusFile]:
    if not files:
        raise InputError(
            "No corpus was found: that is JSONL, JSON, CSV, TSV or Parquet, .story files, How2's "
            "files or transcripts. Recordings first go through `vidgist batch --transcript-only`."
        )
    files = [file for file in files if not (wanted.labelled and file.format in _UNLABELLED)]
    if not files:
        raise InputError("This is text without summaries, which serves for pre-training only.")
    return files


def _file_rows(file: CorpusFile, wanted: Wanted, *, alone: bool) -> Iterator[Pair | BadRow]:
    """A file that breaks off keeps its rows so far, and the files after it are still read."""
    is_started = False
    try:
        with explaining("file"):
            for row in _READERS[file.format](file, wanted):
                is_started = True
                yield row
    except InputError as error:
        if isinstance(error, SplitError) or (alone and not is_started):
            raise
        yield BadRow(file.name, str(error))
