"""The commands and their own options. What they need is imported when they run."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from vidgist.batch.options import STALL_TIMEOUT
from vidgist.cli.digest import digest
from vidgist.cli.evaluate import evaluate
from vidgist.cli.options import with_settings
from vidgist.cli.study import study
from vidgist.cli.train import train
from vidgist.render import FORMATS
from vidgist.stages.core.errors import SettingsError

if TYPE_CHECKING:
    from vidgist.settings import Settings

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

Input = Annotated[
    str,
    Argument(metavar="INPUT", help="A URL, a media, caption or text file, or - for stdin."),
]
Format = Annotated[
    str | None,
    Option(
        "--format",
        "-f",
        metavar="FORMAT",
        help=f"One of {', '.join(FORMATS)}. Default: by the suffix of --output, else terminal.",
    ),
]
Output = Annotated[
    str | None, Option("--output", "-o", metavar="FILE", help="Write here instead of stdout.")
]
EmbedRecording = Annotated[
    bool, Option("--embed-recording", help="Put the sound, which is not anonymized, in the page.")
]


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"vidgist {version('vidgist')}")
        raise typer.Exit


@app.callback()
def vidgist(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A video in, an anonymized summary out, on your own machine."""


@app.command()
@with_settings
def summarize(
    location: Input,
    format: Format = None,
    output: Output = None,
    embed_recording: EmbedRecording = False,
    *,
    settings: "Settings",
) -> None:
    """Summarize one recording or transcript."""
    from vidgist.cli.single import run_one

    run_one(location, format, output, settings, with_summary=True, with_sound=embed_recording)


@app.command()
@with_settings
def transcribe(
    location: Input,
    format: Format = None,
    output: Output = None,
    embed_recording: EmbedRecording = False,
    *,
    settings: "Settings",
) -> None:
    """Print the cleaned transcript, with no summary."""
    from vidgist.cli.single import run_one

    run_one(location, format, output, settings, with_summary=False, with_sound=embed_recording)


@app.command()
@with_settings
def batch(
    inputs: Annotated[
        list[str],
        Argument(metavar="INPUT", help="Files, folders, globs, URLs, playlists, lists, tables."),
    ],
    out: Annotated[str, Option("--out", "--output", "-o", metavar="DIR", help="Where results go.")],
    formats: Annotated[
        list[str] | None,
        Option(
            "--format",
            "-f",
            metavar="FORMAT",
            help="What to write for each item, besides html. Repeatable. Default: markdown.",
        ),
    ] = None,
    transcript_only: Annotated[bool, Option("--transcript-only", help="No summaries.")] = False,
    limit: Annotated[
        int | None, Option(metavar="N", help="Only the first N videos of each playlist.")
    ] = None,
    id_column: Annotated[str | None, Option(metavar="NAME", help="A table's ids.")] = None,
    text_column: Annotated[str | None, Option(metavar="NAME", help="Its transcripts.")] = None,
    url_column: Annotated[str | None, Option(metavar="NAME", help="Its URLs or paths.")] = None,
    workers: Annotated[
        int | None,
        Option(metavar="N", help="Processes, each with its own models. Default: to suit the job."),
    ] = None,
    stall_timeout: Annotated[
        float, Option(metavar="SECONDS", help="Give up on an item after no progress for this long.")
    ] = STALL_TIMEOUT,
    ray: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Ray cluster.")] = None,
    *,
    settings: "Settings",
) -> None:
    """Process many inputs into a folder. Run it again to resume."""
    from vidgist import batch
    from vidgist.cli import FAILED
    from vidgist.cli.display import print_failure, print_report, progress_bars

    chosen = [name.strip() for listed in formats or ["markdown"] for name in listed.split(",")]
    if not out:
        raise SettingsError("--out is empty: give a folder.")
    with progress_bars():
        report = batch(
            inputs,
            Path(out),
            settings,
            formats=chosen,
            transcript_only=transcript_only,
            limit=limit,
            id_column=id_column,
            text_column=text_column,
            url_column=url_column,
            workers=workers,
            stall_timeout=stall_timeout,
            ray=ray,
            on_failure=print_failure,
        )
    print_report(report)
    if report.failed:
        raise typer.Exit(FAILED)


app.command()(digest)
app.command()(train)
app.command()(evaluate)
app.add_typer(study, name="study")


@app.command()
def cache(
    action: Annotated[str, Argument(metavar="[show|clear]", show_default=False)] = "show",
    models: Annotated[bool, Option("--models", help="Clear the prepared models too.")] = False,
) -> None:
    """Show the cache's place and size, or clear the results in it."""
    from rich.filesize import decimal

    from vidgist.cache import clear, usage

    if action not in ("show", "clear") or (models and action == "show"):
        raise SettingsError("Use `vidgist cache`, `vidgist cache clear` or `cache clear --models`.")
    for part in ("results", "corpora", "downloads", "models"):
        if action == "clear" and (models or part != "models"):
            clear(part)
        folder, size = usage(part)
        print(f"{part:10}{decimal(size):>10}  {folder}")
