"""Whisper's TSV and CSV: a row for each segment, timed in milliseconds."""

import csv
import re
from typing import NamedTuple

from vidgist.stages.core.errors import InputError
from vidgist.stages.ingest.cues import Cue, Piece, clock_seconds
from vidgist.stages.ingest.markup import one_line, plain

_TIMED = frozenset({"start", "end", "text"})
_LINES_ABOVE_HEADER = 10
_HEADER = re.compile(r'\s*"?\w+"?(?:([,;\t])"?\w+"?)+\n')


class _Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[str]


def is_table(text: str) -> bool:
    header = _HEADER.match(text)
    names_content = header and re.search(r"(?i)\b(?:text|transcript|url)\b", header[0])
    return bool(names_content or _timed_header(text))


def holds_only_segments(text: str) -> bool:
    """Whether no column could tell one recording from another."""
    header = _timed_header(text)
    return header is not None and set(header.columns) <= {*_TIMED, "speaker", ""}


def parse_table(text: str) -> list[Cue]:
    header = _timed_header(text)
    if header is None:
        raise InputError("This is a table, not one transcript. Use `vidgist batch`.")
    lines = text.splitlines(keepends=True)[header.line :]
    # Whisper's TSV quotes nothing, so a quotation mark there is part of the speech.
    is_quoted = header.delimiter != "\t" or '"' in lines[0]
    reader = csv.DictReader(
        lines[1:],
        header.columns,
        delimiter=header.delimiter,
        skipinitialspace=True,
        quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE,
    )
    rows = [row for row in reader if row["text"] and row["start"] != "start"]
    if any("".join(row.get(None, ())).strip() for row in rows):
        raise InputError("The table is corrupt: a row has more cells than the header.")
    spans = [(clock_seconds(row["start"]), clock_seconds(row["end"])) for row in rows]
    # Whole numbers too large for the seconds of a segment are milliseconds.
    whole = all(time.is_integer() for span in spans for time in span)
    is_clock = any(":" in row["start"] for row in rows)
    unit = 0.001 if whole and not is_clock and any(b - a > 300 for a, b in spans) else 1
    return [
        Cue((Piece(plain(row["text"]), start * unit, end * unit),), one_line(row.get("speaker")))
        for row, (start, end) in zip(rows, spans, strict=True)
    ]


def _timed_header(text: str) -> _Header | None:
    for number, line in enumerate(text[:4096].splitlines()[:_LINES_ABOVE_HEADER]):
        delimiter = max("\t;,", key=line.count)
        columns = [cell.strip(' "\xa0').lower() for cell in line.split(delimiter)]
        if set(columns) >= _TIMED and not any(len(column.split()) > 2 for column in columns):
            return _Header(number, delimiter, columns)
    return None
