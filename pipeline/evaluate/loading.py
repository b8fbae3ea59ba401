"""Gathers the pairs to score on, and their predictions if those are given."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from vidgist.corpora import BadRow, Pair, read_corpus
from vidgist.evaluate.options import Options
from vidgist.evaluate.predictions import Prediction, align, holds_predictions, read_predictions
from vidgist.stages.core.errors import InputError, SettingsError


class Loaded(NamedTuple):
    pairs: list[Pair]
    bad_rows: list[BadRow]
    predictions: Sequence[str | None] | None = None
    """None if they are still to be made. A pair that the file lacks has None."""


def load(
    source: str | Iterable[Pair] | None,
    predictions: str | Sequence[str] | None,
    options: Options,
    *,
    summarizing: bool,
) -> Loaded:
    """Unless a summarizer is named, a source that holds predictions of its own is scored as is."""
    if source is None:
        if not isinstance(predictions, str):
            raise SettingsError("Give the pairs, or a file of predictions with their summaries.")
        source = predictions
    rows: Iterable[Pair | BadRow]
    if not isinstance(source, str):
        rows = source
    elif source == predictions or (not summarizing and holds_predictions(_path(source))):
        table = read_predictions(_path(source))
        rows = [_as_pair(row, number) for number, row in enumerate(table, 1)]
        if predictions in (None, source):
            own = [row.prediction for row in table if row.summary]
            return _gather(rows, options.limit)._replace(predictions=own[: options.limit])
    else:
        rows = read_corpus(source, split=options.split)
    if predictions is None:
        return _gather(rows, options.limit)

    if isinstance(predictions, str):
        found = read_predictions(_path(predictions))
    else:
        found = list(map(Prediction, predictions))
    rows = list(rows)
    aligned = align(found, _gather(rows, None).pairs, options.limit)
    return _gather(rows, options.limit)._replace(predictions=aligned)


def _path(location: str) -> Path:
    return Path(location).expanduser()


def _as_pair(row: Prediction, number: int) -> Pair | BadRow:
    if not row.summary:
        return BadRow(f"row {number}", "The row has no summary to compare its prediction with.")
    return Pair(row.id or str(number), row.text, row.summary)


def _gather(rows: Iterable[Pair | BadRow], limit: int | None) -> Loaded:
    pairs: list[Pair] = []
    bad_rows: list[BadRow] = []
    for row in rows:
        if isinstance(row, BadRow):
            bad_rows.append(row)
            continue
        pairs.append(row)
        if len(pairs) == limit:
            break
    if not pairs:
        raise InputError(" ".join(["There are no pairs.", *(row.cause for row in bad_rows[:1])]))
    return Loaded(pairs, bad_rows)
