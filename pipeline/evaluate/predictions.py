"""Reads and writes files of predictions, and lines them up with a corpus."""

import json
import os
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from vidgist.corpora import Pair, fingerprint
from vidgist.files import replacing
from vidgist.stages.core.errors import InputError
from vidgist.tables import READERS, read_rows
from vidgist.tables.cells import NoColumnError, cell_text, headings_like
from vidgist.tables.lines import encoding_of, explaining, read_lines, suffix_of

_HEADINGS = (
    ("predictions?", "(predicted|generated) summary", "candidate|hypothesis"),
    ("id",),
    ("summary", "reference( summary)?", "target|gold|highlights"),
    ("text", "transcript|article|document"),
)


@dataclass(frozen=True, slots=True)
class Prediction:
    """Any field that the file does not give is empty."""

    prediction: str
    id: str = ""
    summary: str = ""
    text: str = ""


def holds_predictions(path: Path) -> bool:
    with suppress(InputError):
        return suffix_of(path) in READERS and next(_table(path), None) is not None
    return False


def read_predictions(path: Path) -> list[Prediction]:
    """A table, or else a prediction a line. One unreadable row would misplace the rest."""
    try:
        if suffix_of(path) in READERS:
            found = list(_table(path))
        else:
            with explaining("file"):
                lines = read_lines(path, encoding_of(path))
                found = [Prediction(_text(line)) for line in lines]
    except InputError as error:
        raise InputError(f"In the predictions: {error}") from None
    if not found:
        raise InputError("The file of predictions is empty.")
    return found


def align(
    found: Sequence[Prediction], pairs: Sequence[Pair], limit: int | None
) -> list[str | None]:
    """The prediction for each pair within `limit`: by id, else by summary, else by order."""
    wanted = pairs[:limit]
    if all(row == Prediction("") for row in found[len(pairs) :]):
        found = found[: len(pairs)]  # Blank lines at the end.
    matched: Sequence[Prediction | None]
    if {row.id for row in found} & {pair.id for pair in pairs}:
        matched = _matched(found, wanted, lambda row: row.id)
    elif all(row.summary for row in found):
        matched = _matched(found, wanted, lambda row: fingerprint(row.summary))
    elif len(found) in (len(pairs), len(wanted)):
        matched = found[:limit]
    else:
        raise InputError(
            f"There are {len(found)} predictions for {len(pairs)} pairs, and they share no ids."
        )
    agree = [
        fingerprint(row.summary) == fingerprint(pair.summary)
        for row, pair in zip(matched, wanted, strict=True)
        if row and row.summary
    ]
    if not any(matched) or sum(agree) < len(agree) / 2:
        raise InputError("The predictions are for other pairs: their ids or summaries differ.")
    return [row.prediction if row else None for row in matched]


def _matched(
    found: Sequence[Prediction], pairs: Sequence[Pair], key: Callable[[Prediction | Pair], object]
) -> list[Prediction | None]:
    """Rows that share a key are taken in their order."""
    waiting: defaultdict[object, deque[Prediction]] = defaultdict(deque)
    for row in found:
        waiting[key(row)].append(row)
    return [rows.popleft() if (rows := waiting[key(pair)]) else None for pair in pairs]


def write_predictions(path: Path, pairs: Sequence[Pair], predictions: Sequence[str]) -> None:
    with replacing(Path(os.path.realpath(path))) as file:
        for pair, prediction in zip(pairs, predictions, strict=True):
            row = {"id": pair.id, "prediction": prediction, "summary": pair.summary}
            file.write(json.dumps(row, ensure_ascii=False).encode(errors="replace") + b"\n")


def _table(path: Path) -> Iterator[Prediction]:
    for number, row in read_rows(path, _find_columns):
        if isinstance(row, str):
            raise InputError(row)
        try:
            cells = [_text(row[name]) if name else "" for name in _find_columns(tuple(row))]
        except InputError as error:
            raise InputError(f"Line {number}: {error}") from None
        yield Prediction(*cells)


def _find_columns(headings: tuple[str, ...]) -> list[str | None]:
    found = [next(iter(headings_like(patterns, headings)), None) for patterns in _HEADINGS]
    if not found[0]:
        raise NoColumnError('There is no column or field named "prediction".')
    return found


def _text(cell: object) -> str:
    """Sentences may come in a list, or between the tags that BertSum's and PEGASUS's code write."""
    text = "\n".join(map(cell_text, cell if isinstance(cell, list) else [cell]))
    return text.replace("<q>", "\n").replace("<n>", "\n").strip()
