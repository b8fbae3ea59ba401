"""Many inputs into one folder, in a job that can be left alone and resumed."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from vidgist.batch.options import STALL_TIMEOUT, BatchInput, Columns, JobOptions
from vidgist.batch.report import Failure, Report

if TYPE_CHECKING:
    from vidgist.settings import Settings

__all__ = ["Failure", "Report", "batch"]


def batch(
    inputs: BatchInput | Iterable[BatchInput],
    out: str | os.PathLike[str],
    settings: "Settings | None" = None,
    *,
    formats: Sequence[str] = ("markdown",),
    transcript_only: bool = False,
    limit: int | None = None,
    id_column: str | None = None,
    text_column: str | None = None,
    url_column: str | None = None,
    workers: int | None = None,
    stall_timeout: float = STALL_TIMEOUT,
    ray: str | None = None,
    on_failure: Callable[[Failure], None] = lambda failure: None,
) -> Report:
    """Process files, folders, globs, URLs, playlists, tables and rows such as {"id", "text"}.

    An input that fails is recorded in `out`, not raised. What is already there is skipped.
    """
    from vidgist.batch.job import run_job
    from vidgist.settings import Settings

    options = JobOptions(
        settings or Settings(),
        formats=(formats,) if isinstance(formats, str) else tuple(formats),
        with_summary=not transcript_only,
        limit=limit,
        columns=Columns(id_column, text_column, url_column),
        workers=workers,
        stall_timeout=stall_timeout,
        ray=ray,
    )
    return run_job(inputs, Path(out).expanduser().absolute(), options, on_failure)
