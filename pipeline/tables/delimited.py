"""CSV and its relatives, as people and spreadsheets save them."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from vidgist.stages.core.errors import InputError
from vidgist.stages.ingest.formats.tables import holds_only_segments
from vidgist.tables.cells import ColumnFinder, NoColumnError, Row
from vidgist.tables.lines import LONGEST_LINE, encoding_of, explaining, read_lines

_DELIMITERS = ",;\t|"
_LINES_ABOVE_HEADER = 30


def is_one_transcript(path: Path) -> bool:
    """Whether the rows are the timed segments of one recording."""
    with suppress(InputError), explaining("table"):  # Reading it will name the cause.
        head = islice(read_lines(path, encoding_of(path)), _LINES_ABOVE_HEADER)
        return holds_only_segments("".join(head))
    return False


def csv_rows(path: Path, find_columns: ColumnFinder) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    lines = read_lines(path, encoding_of(path))
    head = list(islice(lines, _LINES_ABOVE_HEADER))
    if not "".join(head).strip():
        return
    above, delimiter, headings = _find_header(head, find_columns)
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


def _find_header(head: list[str], find_columns: ColumnFinder) -> tuple[int, str, tuple[str, ...]]:
    """The line and delimiter under which the most columns are recognized. The first wins a tie."""
    best, most, complaint = None, (0, 0), None
    for index, line in enumerate(head):
        for delimiter in _DELIMITERS:
            headings = tuple(cell.strip() for cell in next(csv.reader([line], delimiter=delimiter)))
            try:
                layout = find_columns(headings)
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
