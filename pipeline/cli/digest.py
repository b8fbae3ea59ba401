"""`vidgist digest`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from vidgist.cli.options import with_settings

if TYPE_CHECKING:
    from vidgist.settings import Settings


@with_settings
def digest(
    inputs: Annotated[
        list[str],
        Argument(metavar="INPUT", help="A batch's folder, or anything that `batch` takes."),
    ],
    format: Annotated[
        str | None,
        Option(
            "--format",
            "-f",
            metavar="FORMAT",
            help="One of text, markdown, json. Default: by the suffix of --output, else text.",
        ),
    ] = None,
    output: Annotated[
        str | None, Option("--output", "-o", metavar="FILE", help="Write here instead of stdout.")
    ] = None,
    limit: Annotated[
        int | None, Option(metavar="N", help="Only the first N videos of each playlist.")
    ] = None,
    *,
    settings: "Settings",
) -> None:
    """Summarize many videos as a whole, or answer --query from them.

    The digest quotes the speakers. Name a --summarizer for a written overview or answer as well.
    """
    from vidgist.batch import Failure
    from vidgist.cli import FAILED
    from vidgist.cli.display import print_failure, progress_bars
    from vidgist.cli.output import destination, emit
    from vidgist.digest.formats import FORMATS, render
    from vidgist.digest.making import make_digest
    from vidgist.render.common import printable

    used = [*inputs, settings.cookies, settings.names_file]
    path, format = destination(output, format, used, FORMATS)
    with progress_bars():
        made = make_digest(inputs, settings, limit, path)
    emit(render(made, format), path)
    for warning in made.warnings if format != "json" else ():
        print(f"vidgist: {printable(warning)}", file=sys.stderr)
    for video in made.failed:
        print_failure(Failure(video.number, video.id, video.error or ""))
    if made.failed:
        raise typer.Exit(FAILED)
