"""`vidgist evaluate`."""

import sys
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from vidgist.cli import FAILED
from vidgist.cli.figures import FIGURE_FORMATS, Format, Output, render_figures
from vidgist.cli.options import with_settings
from vidgist.evaluate.options import CLOSE
from vidgist.render.common import printable

if TYPE_CHECKING:
    from vidgist.settings import Settings

_SHARED = (
    *("summarizer", "selector", "words", "points", "server", "check", "trim", "anonymize"),
    *("mask_everyone", "keep_names", "device", "cache", "config"),
)
_PLACES_SHOWN = 3


@partial(with_settings, only=_SHARED)
def evaluate(
    pairs: Annotated[
        str | None,
        Argument(metavar="PAIRS", help='A corpus, such as JSONL of {"id", "text", "summary"}.'),
    ] = None,
    predictions: Annotated[
        str | None, Option(metavar="FILE", help="Score these instead of running a summarizer.")
    ] = None,
    split: Annotated[
        str | None, Option(metavar="NAME", help="Which split, if PAIRS has several.")
    ] = None,
    train: Annotated[
        str | None,
        Option(metavar="PAIRS", help="Add the constant and nearest-summary baselines from these."),
    ] = None,
    close: Annotated[
        float, Option(metavar="COSINE", help="How similar a close training neighbour is.")
    ] = CLOSE,
    unchecked: Annotated[
        bool, Option("--unchecked", help="Score a model's own output, before the check.")
    ] = False,
    match_length: Annotated[
        bool, Option("--match-length", help="Summarize at each reference's length.")
    ] = False,
    limit: Annotated[int | None, Option(metavar="N", help="Only the first N pairs.")] = None,
    save_predictions: Annotated[
        str | None, Option(metavar="FILE", help="Save the summaries as JSONL.")
    ] = None,
    format: Format = None,
    output: Output = None,
    *,
    settings: "Settings",
) -> None:
    """Score a summarizer, or predictions, against baselines."""
    from vidgist.cli.display import progress_bars
    from vidgist.cli.output import destination, emit
    from vidgist.evaluate import evaluate
    from vidgist.evaluate.job import check_outside
    from vidgist.evaluate.report import sections

    used = [pairs, predictions, train, save_predictions]
    path, format = destination(output, format, used, FIGURE_FORMATS)
    if path:
        check_outside(path, "The output", [pairs, train])
    with progress_bars():
        found = evaluate(
            pairs,
            settings.model_copy(update={"check": False}) if unchecked else settings,
            predictions=predictions,
            split=split,
            train=train,
            close=close,
            match_length=match_length,
            limit=limit,
            save_predictions=save_predictions,
        )
    emit(render_figures(found.to_dict(), sections(found), format), path)
    _print_by_cause("Scored as empty", ((pair.id, pair.cause) for pair in found.failed))
    _print_by_cause("Left out", ((row.place, row.cause) for row in found.bad_rows))
    for warning in found.warnings:
        print(f"vidgist: {warning}", file=sys.stderr)
    if found.failed or found.bad_rows:
        raise typer.Exit(FAILED)


def _print_by_cause(outcome: str, rows: Iterable[tuple[str, str]]) -> None:
    by_cause = defaultdict(list)
    for place, cause in rows:
        by_cause[cause].append(place)
    for cause, places in by_cause.items():
        shown = ", ".join(places[:_PLACES_SHOWN])
        if len(places) > _PLACES_SHOWN:
            shown += f" and {len(places) - _PLACES_SHOWN} more"
        print(printable(f"vidgist: {outcome} ({shown}): {cause}"), file=sys.stderr)
