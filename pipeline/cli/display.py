"""Progress and reports on stderr."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from functools import cache
from typing import TYPE_CHECKING

from vidgist.batch.report import Failure, Report
from vidgist.render.common import printable
from vidgist.stages.core import progress

if TYPE_CHECKING:
    from rich.progress import Progress

_LOG_INTERVAL = 30.0


@contextmanager
def progress_bars() -> Iterator[None]:
    """Bars on a terminal. In a log, a line now and then from a step that is slow."""
    with ExitStack() as stack:

        @cache
        def bars() -> "Progress":
            return stack.enter_context(_new_bars())

        @contextmanager
        def bar(label: str) -> Iterator[progress.Update]:
            task = bars().add_task(label, total=None)
            try:
                yield lambda done, total: bars().update(task, completed=done, total=total)
            finally:
                bars().remove_task(task)

        with progress.showing(bar if sys.stderr.isatty() else _log_lines):
            yield


def _new_bars() -> "Progress":
    from rich import progress as columns
    from rich.console import Console

    return columns.Progress(
        columns.TextColumn("{task.description}", markup=False),
        columns.BarColumn(),
        columns.TaskProgressColumn(),
        columns.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
        # A batch moves in steps that can be minutes apart.
        speed_estimate_period=3600,
    )


@contextmanager
def _log_lines(label: str) -> Iterator[progress.Update]:
    started = logged = time.monotonic()

    def update(done: float, total: float | None) -> None:
        nonlocal logged
        now = time.monotonic()
        if done and total and now - logged >= _LOG_INTERVAL:
            logged = now
            left = timedelta(seconds=round((now - started) * max(total - done, 0) / done))
            print(f"{label}: {done / total:.0%}, {left} left", file=sys.stderr)

    yield update


def print_failure(failure: Failure) -> None:
    line = f"vidgist: input {failure.position} ({failure.name}): {failure.error}"
    print(printable(line), file=sys.stderr)


def print_report(report: Report) -> None:
    elapsed = timedelta(seconds=round(report.seconds))
    print(f"{report.done} done, {report.skipped} skipped, {report.failed} failed in {elapsed}")
    if report.ignored:
        print(f"Files in the folders that hold no speech, such as pictures: {report.ignored}")
    for name, stage in sorted(report.stages.items(), key=lambda pair: -pair[1].seconds):
        print(
            f"  {name:11}{stage.items:>8} items{stage.seconds:>10.1f} s"
            f"{stage.items_per_second:>10.2f} items/s"
        )
    sys.stdout.flush()
