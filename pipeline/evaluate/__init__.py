"""Scores summaries against references, beside the baselines that put a score in scale."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from vidgist.evaluate.options import CLOSE, Options

if TYPE_CHECKING:
    from vidgist.corpora import Pair
    from vidgist.evaluate.evaluation import Evaluation
    from vidgist.settings import Settings

__all__ = ["evaluate"]

_Location = str | os.PathLike[str]


def evaluate(
    pairs: "_Location | Iterable[Pair] | None" = None,
    settings: "Settings | None" = None,
    *,
    predictions: _Location | Sequence[str] | None = None,
    split: str | None = None,
    train: _Location | None = None,
    close: float = CLOSE,
    match_length: bool = False,
    limit: int | None = None,
    save_predictions: _Location | None = None,
) -> "Evaluation":
    """Score the summarizer in `settings`, or else `predictions`, on a corpus.

    A pair that cannot be summarized is recorded and scored as empty, not raised.
    """
    from vidgist.evaluate.job import run_evaluation
    from vidgist.settings import Settings

    options = Options(
        split=split,
        train=None if train is None else os.fspath(train),
        close=close,
        match_length=match_length,
        limit=limit,
        save_predictions=None if save_predictions is None else Path(save_predictions).expanduser(),
    )
    return run_evaluation(
        os.fspath(pairs) if isinstance(pairs, os.PathLike) else pairs,
        os.fspath(predictions) if isinstance(predictions, os.PathLike) else predictions,
        settings or Settings(),
        options,
    )
