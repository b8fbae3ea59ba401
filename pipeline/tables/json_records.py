"""JSON with a record a line, and arrays or objects that are too large to parse at once."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from vidgist.stages.core.errors import InputError
from vidgist.tables.cells import ColumnFinder, Row
from vidgist.tables.lines import LONGEST_LINE, explaining, open_bytes, open_text, read_lines

_BLOCK = 1 << 20
_FIRST_RECORD = 4 << 20
_TIMES = frozenset({"start", "start_time", "startTime", "timestamp", "timestamps", "offsets"})
_SPACE = re.compile(r"\s*")
_CORRUPT = "The JSON is corrupt or cut off."

# Numbers keep their spelling, so an id of 1.10 stays apart from 1.1.
_DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)


def json_rows(path: Path, find_columns: ColumnFinder) -> Iterator[Row]:
    if re.match(r"\s*\[\s*(\{|$)", read_head(path, 1024)):
        for number, (_, row) in enumerate(json_members(path), 1):
            yield number, row if isinstance(row, dict) else f"Entry {number} is not a JSON object."
        return
    for number, line in enumerate(read_lines(path, _encoding(path)), 1):
        if not line.strip():
            continue
        try:
            row = _DECODER.decode(line)
        except (ValueError, RecursionError):
            yield number, f"Line {number} is not valid JSON. JSONL has one whole object a line."
        else:
            yield number, row if isinstance(row, dict) else f"Line {number} is not a JSON object."


def read_head(path: Path, characters: int) -> str:
    with open_text(path, _encoding(path)) as file:
        return file.read(characters)


def first_record(path: Path) -> dict[str, Any] | None:
    """The first of a list of records without times. Other JSON is captions."""
    try:
        with explaining("table"):
            head = read_head(path, _FIRST_RECORD).lstrip()
        records = head.removeprefix("[").lstrip()
        first, end = _DECODER.raw_decode(records)
    except (InputError, ValueError, RecursionError):
        return None
    is_list = head.startswith("[") or bool(records[end:].strip())
    return first if is_list and isinstance(first, dict) and _TIMES.isdisjoint(first) else None


def json_members(path: Path) -> Iterator[tuple[str | None, Any]]:
    """The keys and values of a file that is one object. An array's values have no key."""
    with open_text(path, _encoding(path)) as file:
        stream = _Stream(file)
        closing = "]" if stream.mark("[{") == "[" else "}"
        mark = stream.mark(closing) if stream.peek() == closing else ","
        while mark == ",":
            key = None
            if closing == "}":
                key = str(stream.value())
                stream.mark(":")
            yield key, stream.value()
            mark = stream.mark("," + closing)
        if stream.peek():
            raise InputError(_CORRUPT)


class _Stream:
    """Parses a value at a time, NaN included, which pandas writes for an empty cell."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._text = ""
        self._at = 0

    def peek(self) -> str:
        """The next character that is not a space, or "" at the end."""
        while True:
            if space := _SPACE.match(self._text, self._at):
                self._at = space.end()
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def mark(self, allowed: str) -> str:
        if not (found := self.peek()) or found not in allowed:
            raise InputError(_CORRUPT)
        self._at += 1
        return found

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except (ValueError, RecursionError):
                if not self._read_more():
                    raise InputError(_CORRUPT) from None
            else:
                # A number may go on in the next block.
                if end + 2 < len(self._text) or not self._read_more():
                    self._at = end
                    return value

    def _read_more(self) -> bool:
        unparsed = len(self._text) - self._at
        if unparsed >= LONGEST_LINE:
            raise InputError("A JSON record is corrupt, or over 200 MB long.")
        if more := self._file.read(max(_BLOCK, unparsed)):
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)


def _encoding(path: Path) -> str:
    with open_bytes(path) as file:
        return json.detect_encoding(file.read(4))
