"""`vidgist train`."""

import sys
from typing import Annotated

import typer
from typer import Argument, Option

from vidgist.cli import FAILED
from vidgist.render.common import printable


def train(
    recipe: Annotated[
        str,
        Argument(
            metavar="RECIPE",
            help="A TOML file, or a built-in name such as quick, bertsum-abs or paper.",
        ),
    ],
    out: Annotated[str, Option(metavar="DIR", help="The model goes here. Run again to resume.")],
    data: Annotated[
        str | None,
        Option(metavar="DIR", help="Where the recipe's corpora are. Default: beside the recipe."),
    ] = None,
    start_from: Annotated[
        str | None, Option(metavar="CHECKPOINT", help="Begin with this model's weights.")
    ] = None,
    steps: Annotated[int | None, Option(metavar="N", help="Pause after N more steps.")] = None,
    limit: Annotated[
        int | None, Option(metavar="N", help="Only the first N rows of each corpus.")
    ] = None,
    device: Annotated[
        str, Option("--device", metavar="DEVICE", help="auto, cpu, cuda, cuda:N or mps.")
    ] = "auto",
) -> None:
    """Train a summarizer by a recipe."""
    import os

    from tabulate import tabulate

    from vidgist.cli.display import progress_bars
    from vidgist.train import train

    with progress_bars():
        report = train(
            recipe,
            out,
            data=data,
            start_from=start_from,
            steps=steps,
            limit=limit,
            device=device,
            tell=lambda line: print(printable(line), file=sys.stderr),
        )
    if os.environ.get("RANK", "0") != "0":  # Of several processes, the first speaks.
        return
    header, *rows = report.losses_by_phase()
    if rows:
        print(tabulate(rows, header, disable_numparse=True), end="\n\n")
    for phase in report.stopped_early:
        print(f"{phase} stopped early: its validation loss no longer fell.")
    print(
        f"{report.steps:,} steps on {report.parameters / 1e6:.0f}M parameters, at "
        f"{report.examples / report.seconds:.1f} examples a second. "
        f"The folder holds the weights of step {report.kept_step:,}."
    )
    if not report.finished:
        print("Paused: run the same command to go on.")
    if report.collapsed:
        print(
            "vidgist: The model gives nearly every text the same summary. Train it longer, on "
            "more varied summaries, with a lower encoder rate, or with copy_attention.",
            file=sys.stderr,
        )
        raise typer.Exit(FAILED)
