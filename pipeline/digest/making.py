"""Orders the steps of a digest, and masks what the user asked and what a model wrote."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from functools import cached_property
from pathlib import Path

from vidgist.batch.options import BatchInput
from vidgist.digest.gathering import gather
from vidgist.digest.people import People, label_namesakes
from vidgist.digest.record import Digest, Video
from vidgist.files import check_writable, replacing
from vidgist.query import mask_queries
from vidgist.result import Result
from vidgist.settings import Settings
from vidgist.stages.anonymize import Anonymized, AnonymizeOptions, anonymize_summaries
from vidgist.stages.core import progress
from vidgist.stages.core.errors import InputError, SettingsError
from vidgist.stages.core.transcript import Point, Summary, Transcript
from vidgist.stages.summarize.digest.joining import check_length, summarize_jointly
from vidgist.stages.summarize.digest.record import JointSummary
from vidgist.stages.summarize.digest.writing import Writer

_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_NAME = 3
_NAMES_OPENING = re.compile(rb'\s*(\Z|\{\s*(\}|"\[Person ))')


def make_digest(
    inputs: BatchInput | Iterable[BatchInput],
    settings: Settings,
    limit: int | None,
    output: Path | None = None,
) -> Digest:
    check_length(settings.words, settings.points)
    if settings.names_file:
        _check_names_file(settings.names_file, settings.cookies)
    outcomes = gather(inputs, settings, limit, [output] if output else [])
    if not outcomes:
        raise InputError("There are no inputs.")
    if all(outcome.result.error for outcome in outcomes):
        failure = outcomes[0].failure or InputError
        raise failure(f"No input could be read. {outcomes[0].name}: {outcomes[0].result.error}")

    people = People()
    results = [people.relabel(outcome) for outcome in outcomes]
    masker = _Masker(results, people, settings)
    query = settings.query and masker.mask_query(settings.query)
    writer = None
    if settings.summarizer not in (None, "textrank"):
        writer = Writer(
            settings.summarizer or "",
            settings.device,
            settings.check,
            settings.server,
            settings.selector,
        )
    with progress.task("Comparing the videos"):
        summary = summarize_jointly(
            [result.transcript for result in results],
            words=settings.words,
            points=settings.points,
            query=query,
            writer=writer,
            device=settings.device,
        )
    if settings.names_file:
        with replacing(Path(os.path.realpath(settings.names_file)), private=True) as file:
            file.write(json.dumps(people.names, ensure_ascii=False, indent=2).encode() + b"\n")

    numbered = list(enumerate(results, 1))
    warnings = [f"Video {n}: {warning}" for n, result in numbered for warning in result.warnings]
    if writer and summary.points and not summary.sentences:
        warnings.append("Nothing that the summarizer wrote could be used, so the digest quotes.")
    videos = tuple(Video(n, r.id, r.title, r.url, r.error) for n, r in numbered)
    return Digest(masker.mask_written(summary), videos, query, tuple(warnings))


def _check_names_file(path: Path, cookies: Path | None) -> None:
    """A batch's names file is the only record of who is who there, and may have the same path."""
    check_writable(path, "The names file", [cookies])
    if path.exists():
        with path.open("rb") as file:
            if not _NAMES_OPENING.match(file.read(64)):
                raise SettingsError("The names file already holds something else: choose another.")


class _Masker:
    """Masks text that does not come from the transcripts in the way that they were masked."""

    def __init__(self, results: Sequence[Result], people: People, settings: Settings) -> None:
        self._whole = Transcript(tuple(each for result in results for each in result.sentences))
        self._people, self._settings = people, settings

    @cached_property
    def _said(self) -> set[str]:
        return set(_WORD.findall(self._whole.text))

    def mask_query(self, query: str) -> str:
        if not self._settings.anonymize:
            return query
        query = label_namesakes(query, self._people.names, self._said)
        known = replace(self._known([query]), names=self._people.everyone)
        return mask_queries([(query, known)], self._settings.device)[0]

    def mask_written(self, summary: JointSummary) -> JointSummary:
        if not self._settings.anonymize or not summary.sentences:
            return summary
        texts = self._mask([sentence.text for sentence in summary.sentences])
        pairs = zip(summary.sentences, texts, strict=True)
        sentences = tuple(replace(sentence, text=text) for sentence, text in pairs)
        return replace(summary, text=" ".join(texts), sentences=sentences)

    def _mask(self, texts: Sequence[str]) -> list[str]:
        summary, known = Summary("", tuple(Point(text) for text in texts)), self._known(texts)
        (masked,) = anonymize_summaries([summary], [known], device=self._settings.device)
        return [point.text for point in masked.points]

    def _known(self, texts: Sequence[str]) -> Anonymized:
        options = AnonymizeOptions(
            **{f.name: getattr(self._settings, f.name) for f in fields(AnonymizeOptions)}
        )
        return Anonymized(self._whole, self._people.names, self._left_in(texts), options)

    def _left_in(self, texts: Sequence[str]) -> tuple[str, ...]:
        """What may be a name in `texts` and stands unmasked in the transcripts, as "Freud" does."""
        words = _WORD.findall(" ".join(texts))
        runs = (
            words[first : first + length]
            for first in range(len(words))
            for length in range(1, _LONGEST_NAME + 1)
        )
        return tuple(" ".join(run) for run in runs if all(self._is_name_said(w) for w in run))

    def _is_name_said(self, word: str) -> bool:
        return word.capitalize() in self._said and word.lower() not in self._said
