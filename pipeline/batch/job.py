"""One run of a batch: list the inputs, do what is not yet done, and write the overviews."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import replace
from pathlib import Path

from vidgist.batch.dispatch import dispatch
from vidgist.batch.folder import Folder, open_folder
from vidgist.batch.groups import Groups
from vidgist.batch.inputs import EndOfPlaylist, Listed, Lister
from vidgist.batch.names import NamesFile
from vidgist.batch.options import BatchInput, JobOptions
from vidgist.batch.overview import write_overviews
from vidgist.batch.report import Failure, Report, Throughput
from vidgist.batch.supervisor import Supervisor
from vidgist.batch.work import Finished, Pending, Worker
from vidgist.cache import code_version, make_key
from vidgist.files import same_file
from vidgist.run import Pipeline
from vidgist.source import Source
from vidgist.stages.core import progress
from vidgist.stages.core.devices import choose_device, thread_count
from vidgist.stages.core.errors import ModelError, SettingsError

_MODEL_FAILURES_TO_STOP = 50
"""In a row. Fewer may be the recordings of a batch whose text can still be done."""
_SHORTEST_PATIENCE = 300.0
_QUOTING = ("bertsum-ext", "matchsum", "textrank")
_WORTH_TWO_WORKERS = 100


def usual_workers(options: JobOptions, groups: Groups) -> int:
    """With small models much of the work is Python's, which one process does on one core."""
    settings = options.settings
    has_writer = options.with_summary and settings.summarizer not in _QUOTING
    if has_writer or groups.has_recordings or groups.added < _WORTH_TWO_WORKERS:
        return 1
    return min(thread_count(), 2) if choose_device(settings.device) == "cpu" else 1


def run_job(
    inputs: BatchInput | Iterable[BatchInput],
    out: Path,
    options: JobOptions,
    on_failure: Callable[[Failure], None],
) -> Report:
    started = time.monotonic()
    pipeline = Pipeline(options.settings, with_summary=options.with_summary)
    names_path = options.settings.names_file
    names = NamesFile(names_path, out) if names_path else None
    with open_folder(out) as folder, closing(Groups()) as groups:
        job = _Job(pipeline, options, folder, names, on_failure)
        lister = Lister(options, job.is_own, folder.journal.is_done)
        with progress.task("Listing inputs"), folder.journal.transaction():
            job.plan(lister.expand(inputs), groups)
        if groups.added:
            job.work(groups)
        with progress.task("Writing the overviews"):
            write_overviews(out, folder.journal.lines)
    seconds = time.monotonic() - started
    return Report(out, job.done, job.skipped, job.failed, lister.ignored, seconds, job.stages)


class _Job:
    def __init__(
        self,
        pipeline: Pipeline,
        options: JobOptions,
        folder: Folder,
        names: NamesFile | None,
        on_failure: Callable[[Failure], None],
    ) -> None:
        self._pipeline = pipeline
        self._options = options
        self._folder = folder
        self._names = names
        self._on_failure = on_failure
        self._output_version = code_version("render"), sorted({*options.formats, "html"})
        self._settings = self._fingerprint(Source("", "video://"))
        self._model_failures = 0
        self.done = self.skipped = self.failed = 0
        self.stages: dict[str, Throughput] = {}

    def is_own(self, path: Path) -> bool:
        """Also the private files, which must never be read as transcripts and published."""
        settings = self._options.settings
        private = filter(None, (settings.names_file, settings.cookies))
        return self._folder.owns(path) or any(same_file(path, file) for file in private)

    def plan(self, listing: Iterable[Listed | EndOfPlaylist], groups: Groups) -> None:
        journal = self._folder.journal
        for listed in listing:
            if isinstance(listed, EndOfPlaylist):
                self.skipped += journal.place_earlier(listed.playlist, self._settings)
                continue
            place = journal.place(listed.identity, listed.playlist)
            # A playlist may give the same video another signed address on every visit.
            fingerprint = self._settings if listed.playlist else self._fingerprint(listed.source)
            if (
                place.finished == fingerprint
                and self._folder.has_files(place.number)
                and (self._names is None or self._names.has(place.number, fingerprint))
            ):
                self.skipped += 1
            else:
                groups.add(Pending(place.position, place.number, fingerprint, listed.source))
        if self._options.settings.anonymize and (left := journal.unmasked_outside_plan()):
            raise SettingsError(
                f"The output folder holds results from a run with --no-anonymize, and {left:,} of "
                "them would stay unmasked. Give those inputs too, or choose another --out."
            )

    def work(self, groups: Groups) -> None:
        chosen = self._options.settings
        patience = max(self._options.stall_timeout, _SHORTEST_PATIENCE)
        with (
            self._workers(groups) as workers,
            progress.task(f"Batch of {groups.added:,}") as update,
            closing(dispatch(workers, groups, patience)) as finished_groups,
        ):
            update(0, groups.added)
            for group in finished_groups:
                if self._names:
                    self._names.add(group)
                self._folder.save(
                    group, self._settings, masked=chosen.anonymize, masks_more=chosen.masks_more
                )
                for pending, finished in group:
                    self._count(pending, finished)
                update(self.done + self.failed, groups.added)

    def _workers(self, groups: Groups) -> AbstractContextManager[Sequence[Worker]]:
        if self._options.ray is not None:
            from vidgist.batch.cluster import cluster_workers

            return cluster_workers(self._options.ray, self._options)
        count = self._options.workers or usual_workers(self._options, groups)
        threads = max(thread_count() // count, 1) if count > 1 else None
        return nullcontext([Supervisor(self._options, threads) for _ in range(count)])

    def _fingerprint(self, source: Source) -> str:
        content = self._pipeline.fingerprint(source)
        return make_key(content, self._output_version, replace(source, text=None))

    def _count(self, pending: Pending, finished: Finished) -> None:
        for stage, seconds in finished.timings.items():
            so_far = self.stages.get(stage, Throughput())
            self.stages[stage] = Throughput(so_far.items + 1, so_far.seconds + seconds)
        error = finished.result["error"]
        if not error:
            self.done += 1
            self._model_failures = 0
            return
        self.failed += 1
        self._on_failure(Failure(pending.position, finished.name, error))
        self._model_failures += finished.lacked_model
        if self._model_failures >= _MODEL_FAILURES_TO_STOP:
            raise ModelError(f"{error} The batch has stopped; the same command resumes it.")
