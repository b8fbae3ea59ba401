"""Streams the rows of JSON, CSV and Parquet files. A bad row costs only itself."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from vidgist.stages.core.errors import InputError
from vidgist.tables.cells import ColumnFinder, Row
from vidgist.tables.delimited import csv_rows
from vidgist.tables.json_records import json_rows
from vidgist.tables.lines import explaining, open_bytes, suffix_of


def read_rows(path: Path, find_columns: ColumnFinder) -> Iterator[Row]:
    """Raises InputError where the rest of the file cannot be read."""
    if suffix_of(path) not in READERS:
        raise InputError(f"A table's name ends in one of {', '.join(READERS)}.")
    with explaining("table"):
        yield from READERS[suffix_of(path)](path, find_columns)


def _parquet_rows(path: Path, find_columns: ColumnFinder) -> Iterator[Row]:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise InputError("Reading Parquet needs pyarrow: pip install 'vidgist[parquet]'.") from None
    try:
        with open_bytes(path) as file:
            table = parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            found = find_columns(tuple(table.schema_arrow.names))
            blocks = table.iter_batches(256, columns=list(dict.fromkeys(filter(None, found))))
            yield from enumerate(chain.from_iterable(block.to_pylist() for block in blocks), 1)
    except ArrowException:
        raise InputError("The Parquet file is corrupt or cut off.") from None


READERS: dict[str, Callable[[Path, ColumnFinder], Iterator[Row]]] = {
    ".jsonl": json_rows,
    ".json": json_rows,
    ".ndjson": json_rows,
    ".csv": csv_rows,
    ".tsv": csv_rows,
    ".parquet": _parquet_rows,
}
