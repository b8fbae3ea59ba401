"""`vidgist study`."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from vidgist.cli.figures import FIGURE_FORMATS, Format, Output, render_figures
from vidgist.cli.options import with_settings
from vidgist.stages.core.errors import SettingsError

if TYPE_CHECKING:
    from vidgist.settings import Settings

study = typer.Typer(help="Have people rate summaries blind.", rich_markup_mode=None)

_SHARED = ("anonymize", "mask_everyone", "mask_terms", "keep_names", "device", "config")
_PICTURES = (".png", ".svg", ".pdf")


@study.command()
@partial(with_settings, only=_SHARED)
def build(
    predictions: Annotated[
        list[str],
        Argument(metavar="PREDICTIONS", help="A file a system, from evaluate --save-predictions."),
    ],
    out: Annotated[str, Option("--out", "-o", metavar="DIR", help="Where the page and key go.")],
    items: Annotated[
        int | None, Option(metavar="N", help="How many summaries to show. Default: 25.")
    ] = None,
    seed: Annotated[
        int | None, Option(metavar="N", help="Repeat the draw that a key records.")
    ] = None,
    *,
    settings: "Settings",
) -> None:
    """Make a page that mixes machine and human summaries."""
    from vidgist.cli.display import progress_bars
    from vidgist.study import build
    from vidgist.study.records import KEY_FILE, PAGE_FILE

    if not out:
        raise SettingsError("--out is empty: give a folder.")
    with progress_bars():
        key = build(predictions, out, settings, items=items, seed=seed)
    print(f"Send raters {Path(out, PAGE_FILE)}, which shows {len(key.items)} summaries.")
    print(f"Keep {Path(out, KEY_FILE)} to yourself: it says who wrote each.")


@study.command()
def score(
    folder: Annotated[str, Argument(metavar="DIR", help="The study's folder, or its key.")],
    answers: Annotated[
        list[str], Argument(metavar="ANSWERS", help="The raters' files, or folders of them.")
    ],
    plots: Annotated[
        str | None,
        Option(metavar="FILE", help="A .png, .svg or .pdf. Default: plots.png beside the key."),
    ] = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Score the raters' answers, with intervals, agreement and plots."""
    from vidgist.cli.output import destination, emit
    from vidgist.files import check_writable
    from vidgist.study import score
    from vidgist.study.plots import save_plots
    from vidgist.study.report import sections
    from vidgist.study.results import key_path
    from vidgist.study.sheets import answer_files

    key = key_path(folder)
    picture = key.parent / "plots.png" if plots is None else Path(plots).expanduser()
    if picture.suffix.lower() not in _PICTURES:
        raise SettingsError(f"The name for the plots must end in one of {', '.join(_PICTURES)}.")
    used = [key, *answer_files([Path(path).expanduser() for path in answers])]
    path, format = destination(output, format, [*used, picture], FIGURE_FORMATS)
    results = score(key, answers)
    check_writable(picture, "The file for the plots", used)
    save_plots(results, picture)
    emit(render_figures(results.to_dict(), sections(results), format), path)
    for line in (*results.warnings, f"The plots are in {picture}."):
        print(f"vidgist: {line}", file=sys.stderr)
