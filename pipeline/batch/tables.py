"""Turns the rows of a table into sources."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from vidgist.batch.columns import find_layout, row_source
from vidgist.batch.options import Columns
from vidgist.source import Source
from vidgist.stages.core.errors import InputError
from vidgist.tables import READERS, read_rows
from vidgist.tables.delimited import is_one_transcript
from vidgist.tables.json_records import first_record


def is_table(path: Path, columns: Columns) -> bool:
    """Whether the file lists many inputs, as opposed to the timed segments of one."""
    suffix = path.suffix.lower()
    if suffix == ".json":
        return "id" in (first_record(path) or ())
    if suffix in (".csv", ".tsv") and columns == Columns():
        return not is_one_transcript(path)
    return suffix in READERS


def read_table(path: Path, name: str, columns: Columns) -> Iterator[Source]:
    """A source for each row, and one that names the problem if the table cannot be finished."""
    number = 0
    try:
        for number, row in read_rows(path, partial(find_layout, columns=columns)):
            if isinstance(row, str):
                yield Source(f"{name}:{number}", problem=row)
            else:
                yield row_source(row, columns, f"{name}:{number}", path.parent)
        if not number:
            raise InputError("The table has no rows.")
    except InputError as error:
        yield Source(name, problem=str(error))
