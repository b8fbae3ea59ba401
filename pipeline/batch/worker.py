"""The process that holds the models. It takes groups on stdin and answers on stdout.

It never touches the output folder, so it can be killed at any moment.
"""

import itertools
import os
import pickle
import re
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import replace
from queue import SimpleQueue
from typing import Any

from vidgist.batch.options import JobOptions
from vidgist.batch.prefetch import Prefetcher
from vidgist.batch.work import Finished, Progress
from vidgist.reading import Content, ingest_options
from vidgist.render import FORMATS, render
from vidgist.result import Result
from vidgist.run import Outcome, Pipeline
from vidgist.source import Source
from vidgist.stages.core import progress
from vidgist.stages.core.errors import InputError, ModelError
from vidgist.stages.ingest import IngestOptions
from vidgist.steps import explain

_REPORT_INTERVAL = 0.25
_GRACE = 2.0


class _Channel:
    def __init__(self) -> None:
        # Whatever a library prints must not land among the answers.
        self._answers = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        self._lock = threading.Lock()
        self._tasks = itertools.count(1)
        self._stopping = False
        self.requests: SimpleQueue[Any] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        signal.signal(signal.SIGTERM, lambda number, frame: self._stop())

    def send(self, message: object) -> None:
        with self._lock, suppress(BrokenPipeError):
            pickle.dump(message, self._answers)
            self._answers.flush()

    @contextmanager
    def task(self, label: str) -> Iterator[progress.Update]:
        """Passes progress on, which also shows that the worker has not hung."""
        task, reported = next(self._tasks), time.monotonic()

        def update(done: float, total: float | None) -> None:
            nonlocal reported
            if self._stopping:
                raise KeyboardInterrupt  # Unwinding removes a half-finished download.
            if time.monotonic() - reported >= _REPORT_INTERVAL:
                reported = time.monotonic()
                self.send(Progress(task, label, done, total))

        self.send(Progress(task, label))
        try:
            yield update
        finally:
            self.send(Progress(task))

    def _listen(self) -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                self.requests.put(pickle.load(sys.stdin.buffer))
        self._stop()  # The job is gone, and a worker must not outlive it.
        time.sleep(_GRACE)
        os._exit(1)

    def _stop(self) -> None:
        self._stopping = True
        self.requests.put(None)


def serve() -> None:
    channel = _Channel()
    try:
        if options := channel.requests.get():
            with progress.showing(channel.task):
                _answer_requests(channel, options)
    except KeyboardInterrupt:
        pass
    except Exception as error:
        channel.send(explain(error, "a worker"))
    os._exit(0)  # A normal exit would wait for the listening thread.


def _answer_requests(channel: _Channel, options: JobOptions) -> None:
    pipeline = Pipeline(options.settings, with_summary=options.with_summary)

    def downloads(sources: Sequence[Source]) -> list[str]:
        return [source.url for source in sources if source.url and pipeline.must_download(source)]

    def opener(location: str, ingest: IngestOptions) -> AbstractContextManager[Content]:
        channel.send(Progress(0))
        return prefetcher.open(location, ingest)

    with closing(Prefetcher(ingest_options(options.settings))) as prefetcher:
        while request := channel.requests.get():
            channel.send(Progress(0))
            group, upcoming = request
            prefetcher.want(downloads([*group, *upcoming]))
            outcomes = pipeline.run(group, opener)
            prefetcher.want(downloads(upcoming))
            channel.send([finish(outcome, options) for outcome in outcomes])


def finish(outcome: Outcome, options: JobOptions) -> Finished:
    result = outcome.result
    files: dict[str, bytes] = {}
    started = time.perf_counter()
    try:
        for format in () if result.error else dict.fromkeys([*options.formats, "html"]):
            try:
                text = render(result, format, styled=False)
                files[FORMATS[format]] = text.encode(errors="replace")
            except InputError as error:  # Such as subtitles for a text without times.
                warnings = (*result.warnings, f"No {format} file was written. {error}")
                result = replace(result, transcript=replace(result.transcript, warnings=warnings))
    except Exception as error:
        result, files = Result(result.id, error=str(explain(error, "render"))), {}
    if files:
        timings = {**result.timings, "render": time.perf_counter() - started}
        result = replace(result, timings=timings)
    is_url = "://" in outcome.name
    last_part = re.sub(r"\.\w{1,5}$", "", outcome.name.rstrip("/").rpartition("/")[2])
    return Finished(
        result.to_dict(),
        outcome.name,
        label=result.title if is_url and result.title else last_part,
        files=files,
        names=outcome.names if options.settings.names_file else {},
        timings=result.timings,
        lacked_model=outcome.failure is ModelError,
    )
