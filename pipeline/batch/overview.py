"""The files that cover the whole batch. Each is streamed, so memory stays flat."""

import base64
import codecs
import csv
import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any, BinaryIO

from vidgist.batch.report import RESULTS
from vidgist.files import replacing
from vidgist.render.common import printable

_TABLE, _INDEX = "results.csv", "index.html"
OVERVIEWS = (RESULTS, _TABLE, _INDEX)

_COLUMNS = ("id", "error", "title", "url", "summary", "points", "warnings", "page")
# Where lists are separated by semicolons, a spreadsheet also starts a cell after one, or a line.
_BEFORE_FORMULA = re.compile(r'(?m)(^|;)(?=[ "]*[=+@＝＋－＠-])')
_KINDS = {"steps": "Step", "decisions": "Decision", "actions": "Action"}
_PREVIEW_SENTENCES = 3
_PREVIEW_CHARACTERS = 400

Row = dict[str, Any]


def write_overviews(folder: Path, lines: Callable[[], Iterable[bytes]]) -> None:
    with replacing(folder / RESULTS) as file:
        file.writelines(line + b"\n" for line in lines())
    with replacing(folder / _TABLE) as file:
        _write_table(file, _rows(lines()))
    with replacing(folder / _INDEX) as file:
        _write_index(file, _rows(lines()))


def as_text_cell(text: str) -> str:
    """A cell that a spreadsheet shows and never runs."""
    text = "\n".join(filter(None, map(printable, text.splitlines())))
    return _BEFORE_FORMULA.sub(r"\1'", text)


def _rows(lines: Iterable[bytes]) -> Iterator[Row]:
    for line in lines:
        result = json.loads(line)
        summary = result["summary"] or {"text": "", "points": []}
        opening = " ".join(each["text"] for each in result["sentences"][:_PREVIEW_SENTENCES])
        yield {
            **{key: result[key] or "" for key in ("id", "error", "title", "url")},
            "summary": summary["text"],
            "points": "\n".join(_points(summary)),
            "warnings": "\n".join(result["warnings"]),
            "page": next((name for name in result["files"] if name.endswith(".html")), ""),
            "opening": opening[:_PREVIEW_CHARACTERS],
        }


def _points(summary: Row) -> Iterator[str]:
    """Steps, decisions and action items, each named as such, and then the other key points."""
    listed = set()
    for key, kind in _KINDS.items():
        for number, point in enumerate(summary.get(key, ()), 1):
            listed.add(point["text"])
            yield f"{kind} {number}: {point['text']}"
    yield from (point["text"] for point in summary["points"] if point["text"] not in listed)


def _write_table(file: BinaryIO, rows: Iterable[Row]) -> None:
    # Excel needs the byte-order mark to read UTF-8.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file), quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS)
    writer.writerows([as_text_cell(row[column]) for column in _COLUMNS] for row in rows)


def _write_index(file: BinaryIO, rows: Iterable[Row]) -> None:
    from jinja2 import Environment, StrictUndefined

    template, script = (
        files("vidgist.batch").joinpath(name).read_text("utf-8") for name in (_INDEX, "index.js")
    )
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["printable"] = printable
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = environment.from_string(template).generate(
        rows=rows, script=script, script_hash=script_hash
    )
    file.writelines(piece.encode() for piece in page)
