"""Streams the rows of JSONL, CSV and Parquet files. A bad row costs only itself."""

import csv
import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from vidgist.batch.columns import NoColumnError, find_layout, row_source
from vidgist.batch.options import Columns
from vidgist.source import Source
from vidgist.stages.core.errors import InputError
from vidgist.stages.ingest.formats.tables import holds_only_segments
from vidgist.stages.ingest.text import text_encoding

Row = tuple[int, Mapping[str, Any] | str]
"""A line or row number, with the row's cells or what is wrong with it."""

_LONGEST_LINE = 200_000_000
"""Past this a line is not even held in memory, and the table ends there."""
_DELIMITERS = ",;\t|"
_LINES_ABOVE_HEADER = 30
_FIRST_RECORD = 4 << 20
_TIMES = frozenset({"start", "start_time", "startTime", "timestamp", "timestamps", "offsets"})

# Numbers keep their spelling, so an id of 1.10 stays apart from 1.1.
_parse = json.JSONDecoder(strict=False, parse_float=str, parse_int=str).decode


def is_table(path: Path, columns: Columns) -> bool:
    """Whether the file lists many inputs, as opposed to the timed segments of one."""
    suffix = path.suffix.lower()
    if suffix == ".json":
        return _lists_records(path)
    if _READERS.get(suffix) is _csv_rows and columns == Columns():
        with suppress(OSError, UnicodeError, InputError):  # Reading it will name the cause.
            head = islice(_lines(path, _csv_encoding(path)), _LINES_ABOVE_HEADER)
            return not holds_only_segments("".join(head))
    return suffix in _READERS


def _lists_records(path: Path) -> bool:
    """Records have ids and no times. Other JSON is captions."""
    try:
        with path.open(encoding=_json_encoding(path), errors="replace") as file:
            head = file.read(_FIRST_RECORD).lstrip()
        records = head.removeprefix("[").lstrip()
        first, end = json.JSONDecoder(strict=False).raw_decode(records)
    except (OSError, ValueError, RecursionError):
        return False
    is_list = head.startswith("[") or bool(records[end:].strip())
    return is_list and isinstance(first, dict) and "id" in first and _TIMES.isdisjoint(first)


def read_table(path: Path, name: str, columns: Columns) -> Iterator[Source]:
    """A source for each row, and one that names the problem if the table cannot be finished."""
    number = 0
    try:
        for number, row in _READERS[path.suffix.lower()](path, columns):
            if isinstance(row, str):
                yield Source(f"{name}:{number}", problem=row)
            else:
                yield row_source(row, columns, f"{name}:{number}", path.parent)
        if not number:
            raise InputError("The table has no rows.")
    except InputError as error:
        yield Source(name, problem=str(error))
    except UnicodeError:
        yield Source(name, problem="The table is cut off or damaged. Save it as UTF-8.")
    except OSError as error:
        yield Source(name, problem=f"The table cannot be read: {error.strerror or 'damaged'}.")


def _lines(path: Path, encoding: str) -> Iterator[str]:
    with path.open(encoding=encoding, errors="surrogateescape", newline="") as file:
        for line in iter(partial(file.readline, _LONGEST_LINE), ""):
            if len(line) == _LONGEST_LINE:
                raise InputError("A line is over 200 MB long. The rest of the table was not read.")
            # Files that were joined have a byte-order mark at each seam.
            yield line.removeprefix("\ufeff")


def _json_encoding(path: Path) -> str:
    with path.open("rb") as file:
        return json.detect_encoding(file.read(4))


def _jsonl_rows(path: Path, columns: Columns) -> Iterator[Row]:
    if (array := _json_array(path)) is not None:
        for number, row in enumerate(array, 1):
            yield number, row if isinstance(row, dict) else f"Entry {number} is not a JSON object."
        return
    for number, line in enumerate(_lines(path, _json_encoding(path)), 1):
        if not line.strip():
            continue
        try:
            row = _parse(line)
        except (ValueError, RecursionError):
            yield number, f"Line {number} is not valid JSON. JSONL has one whole object a line."
        else:
            yield number, row if isinstance(row, dict) else f"Line {number} is not a JSON object."


def _json_array(path: Path) -> list[Any] | None:
    """The records of a file that is one JSON array, which cannot be streamed."""
    with path.open(encoding=_json_encoding(path), errors="surrogateescape") as file:
        head = file.read(1024)
        if not re.match(r"\s*\[\s*(\{|$)", head):
            return None
        if path.stat().st_size > _LONGEST_LINE:
            raise InputError("A JSON array is limited to 200 MB. Write one object a line instead.")
        try:
            return list(_parse(head + file.read()))
        except (json.JSONDecodeError, RecursionError):
            raise InputError("The JSON array is corrupt or cut off.") from None


def _csv_rows(path: Path, columns: Columns) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_LINE))
    lines = _lines(path, _csv_encoding(path))
    head = list(islice(lines, _LINES_ABOVE_HEADER))
    if not "".join(head).strip():
        return
    above, delimiter, headings = _find_header(head, columns)
    reader = csv.reader(
        chain(head[above + 1 :], lines), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    while True:
        number = above + reader.line_num + 2
        try:
            cells = next(reader, None)
        except csv.Error:
            last = above + reader.line_num + 1
            span = f"Line {number}" if last == number else f"Lines {number} to {last}"
            yield number, f'{span} cannot be read: a quote (") is not closed, or not doubled.'
            continue
        if cells is None:
            return
        if "".join(cells[len(headings) :]).strip():
            yield number, f"Line {number} has more cells than the header. Put quotes around text."
        elif "".join(cells).strip() and tuple(cell.strip() for cell in cells) != headings:
            yield number, dict.fromkeys(headings) | dict(zip(headings, cells, strict=False))


def _csv_encoding(path: Path) -> str:
    with path.open("rb") as file:
        sample = file.read(1 << 20) + file.readline(_LONGEST_LINE)
        if file.read(1) == b"\0":
            sample += b"\0"  # The other half of a UTF-16 line end.
    return text_encoding(sample)


def _find_header(head: list[str], columns: Columns) -> tuple[int, str, tuple[str, ...]]:
    """The line and delimiter under which the most columns are recognized. The first wins a tie."""
    best, most, complaint = None, (0, 0), None
    for index, line in enumerate(head):
        for delimiter in _DELIMITERS:
            headings = tuple(cell.strip() for cell in next(csv.reader([line], delimiter=delimiter)))
            try:
                layout = find_layout(headings, columns)
            except NoColumnError as error:
                complaint = complaint or error
                continue
            score = len(set(layout) - {None}), sum(map(bool, headings))
            if score > most:
                best, most = (index, delimiter, headings), score
        if most[1] > 1:
            break
    if best is None:
        raise complaint or InputError("The table has no header.")
    return best


def _parquet_rows(path: Path, columns: Columns) -> Iterator[Row]:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise InputError("Reading Parquet needs pyarrow: pip install 'vidgist[parquet]'.") from None
    try:
        with path.open("rb") as file:
            table = parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            layout = find_layout(tuple(table.schema_arrow.names), columns)
            wanted = list(dict.fromkeys(filter(None, layout)))
            blocks = table.iter_batches(batch_size=256, columns=wanted)
            yield from enumerate(chain.from_iterable(block.to_pylist() for block in blocks), 1)
    except ArrowException:
        raise InputError("The Parquet file is corrupt or cut off.") from None


_READERS: dict[str, Callable[[Path, Columns], Iterator[Row]]] = {
    ".jsonl": _jsonl_rows,
    ".json": _jsonl_rows,
    ".ndjson": _jsonl_rows,
    ".csv": _csv_rows,
    ".tsv": _csv_rows,
    ".parquet": _parquet_rows,
}
