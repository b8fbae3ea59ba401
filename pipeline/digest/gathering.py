"""Turns inputs into cleaned transcripts, in order."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path

from vidgist.batch.inputs import Listed, Lister
from vidgist.batch.options import BatchInput, JobOptions
from vidgist.digest.stored import find_results, is_masked, read_results
from vidgist.files import same_file
from vidgist.reading import Content
from vidgist.result import Result
from vidgist.run import Outcome, Pipeline
from vidgist.settings import Settings
from vidgist.source import Source
from vidgist.stages import ingest
from vidgist.stages.core import progress
from vidgist.stages.core.errors import InputError, SettingsError

MOST_VIDEOS = 5000
MOST_WORDS = 5_000_000
"""About 550 hours of speech, all of which is held in memory."""

_GROUP = 8
"""A group's downloads are on disk together."""

Pending = Source | Result | Outcome
"""To be read; read by a batch, but to be cleaned again; or ready."""


def gather(
    inputs: BatchInput | Iterable[BatchInput],
    settings: Settings,
    limit: int | None,
    written: Sequence[Path],
) -> list[Outcome]:
    """`written` are the files that this run will write, which must not be among the inputs."""
    pipeline = Pipeline(settings, with_summary=False)
    given = [inputs] if isinstance(inputs, str | os.PathLike | Mapping) else inputs
    pending: list[Pending] = []
    stored_words = 0
    with progress.task("Listing inputs"):
        for each in islice(_list(given, settings, limit, written), MOST_VIDEOS + 1):
            pending.append(each)
            stored_words = _count_words(each, stored_words)
    if len(pending) > MOST_VIDEOS:
        raise InputError(f"A digest takes at most {MOST_VIDEOS:,} videos.")
    outcomes: list[Outcome] = []
    words = 0
    with progress.task(f"Reading {len(pending):,} inputs") as update:
        for first in range(0, len(pending), _GROUP):
            for outcome in _finish(pending[first : first + _GROUP], pipeline):
                outcomes.append(outcome)
                words = _count_words(outcome, words)
            update(len(outcomes), len(pending))
    return outcomes


def _count_words(item: Pending, so_far: int) -> int:
    if isinstance(item, Source):
        return so_far
    result = item.result if isinstance(item, Outcome) else item
    if (words := so_far + result.transcript.sentence_bounds[-1]) > MOST_WORDS:
        raise InputError(f"A digest takes at most {MOST_WORDS:,} words of speech.")
    return words


def _list(
    given: Iterable[BatchInput], settings: Settings, limit: int | None, written: Sequence[Path]
) -> Iterator[Pending]:
    def is_skipped(path: Path) -> bool:
        """Private files, and a batch's folder among the recordings that it was made from."""
        if any(same_file(path, file) for file in (settings.names_file, settings.cookies) if file):
            return True
        if any(same_file(path, file) for file in written):
            raise SettingsError("The output is among the inputs: write it to another folder.")
        return os.path.isdir(path) and find_results(path) is not None  # noqa: PTH112

    def results_of(each: BatchInput) -> Path | None:
        if isinstance(each, Mapping) or not os.fspath(each):
            return None
        return find_results(Path(os.path.expanduser(each)))  # noqa: PTH111

    lister = Lister(JobOptions(settings, limit=limit), is_skipped, is_done=lambda _: False)
    for results, run in groupby(given, results_of):
        if results is None:
            yield from (each.source for each in lister.expand(run) if isinstance(each, Listed))
            continue
        if any(same_file(results, file) for file in written):
            raise SettingsError("The output would overwrite the batch's results.")
        is_ready = not settings.anonymize or (not settings.masks_more and is_masked(results))
        for result in read_results(results):
            yield Outcome(result, result.id) if is_ready else result


def _finish(group: Sequence[Pending], pipeline: Pipeline) -> list[Outcome]:
    stored = {f"\0{n}": each for n, each in enumerate(group) if isinstance(each, Result)}

    def opener(location: str, options: ingest.IngestOptions) -> AbstractContextManager[Content]:
        if location in stored:
            return nullcontext(stored[location].transcript)
        return ingest.ingest(location, options)

    def source(number: int, each: Source | Result) -> Source:
        if isinstance(each, Source):
            return each
        # A stored error may name its file, unmasked.
        return Source(each.id, f"\0{number}", problem=each.error and "This failed in the batch.")

    sources = [source(n, each) for n, each in enumerate(group) if not isinstance(each, Outcome)]
    made = iter(pipeline.run(sources, opener) if sources else ())
    return [each if isinstance(each, Outcome) else _linked(next(made), each) for each in group]


def _linked(outcome: Outcome, given: Source | Result) -> Outcome:
    """A stored result keeps its address if masking found nothing in that."""
    if isinstance(given, Result) and given.url == outcome.name:
        return replace(outcome, result=replace(outcome.result, url=given.url))
    return outcome
