"""Whisper's TSV and CSV: a row for each segment, timed in milliseconds."""

import csv
import io
import re

from vidgist.stages.core.errors import InputError
from vidgist.stages.ingest.cues import Cue, Piece, clock_seconds
from vidgist.stages.ingest.markup import one_line, plain

_HEADER = re.compile(r'\s*"?\w+"?(?:([,;\t])"?\w+"?)+\n')


def is_table(text: str) -> bool:
    header = _HEADER.match(text)
    return bool(header and re.search(r"(?i)\b(?:text|transcript|url)\b", header[0]))


def parse_table(text: str) -> list[Cue]:
    header, _, body = text.lstrip().partition("\n")
    delimiter = max("\t;,", key=header.count)
    columns = header.lower().replace('"', "").split(delimiter)
    if not {"start", "end", "text"} <= set(columns):
        raise InputError("This is a table, not one transcript. Use `vidgist batch`.")
    reader = csv.DictReader(
        io.StringIO(body),
        columns,
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if delimiter == "\t" else csv.QUOTE_MINIMAL,
    )
    rows = [row for row in reader if row["text"]]
    if any(None in row for row in rows):
        raise InputError("The table is corrupt: a row has more cells than the header.")
    # Whole numbers too large for the seconds of a segment are milliseconds.
    whole = all(row["start"].isdigit() and row["end"].isdigit() for row in rows)
    unit = 0.001 if whole and any(int(r["end"]) - int(r["start"]) > 300 for r in rows) else 1
    return [
        Cue(
            (Piece(plain(row["text"]), *(clock_seconds(row[k]) * unit for k in ("start", "end"))),),
            one_line(row.get("speaker")),
        )
        for row in rows
    ]
