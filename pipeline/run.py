"""The one place that orders the stages."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

from vidgist import reading
from vidgist.cache import Cache, Entry, code_version, make_key, model_version
from vidgist.result import Result
from vidgist.settings import Settings
from vidgist.source import Names, Source, differences, hide, hide_phone_numbers, phrases
from vidgist.stages import anonymize, ingest, punctuate, summarize, transcribe, trim
from vidgist.stages.anonymize import Anonymized, mask_source
from vidgist.stages.core.audio import Recording
from vidgist.stages.core.errors import InputError, SettingsError, VidgistError
from vidgist.stages.core.transcript import Summary, Transcript
from vidgist.steps import Item, Step, Task, explain, timed

T = TypeVar("T")
Entries = dict[Item, Entry[T]]


@dataclass(frozen=True, slots=True)
class Outcome:
    result: Result
    name: str
    """The source's name, masked even where the result keeps the user's own id."""
    names: Names = field(default_factory=dict, repr=False)
    failure: type[VidgistError] | None = None


class Pipeline:
    """The stages under one set of settings. Nothing is loaded until a stage has work."""

    def __init__(self, settings: Settings, *, with_summary: bool) -> None:
        self._settings = settings
        self._cache = Cache(settings.cache)
        self._with_summary = with_summary
        device = settings.device

        speech_model = settings.asr_model or transcribe.DEFAULT_MODEL
        hints = settings.language, settings.vocabulary
        self._transcribe: Step[Recording, Transcript] = Step(
            "transcribe",
            (_code("transcribe"), model_version(speech_model), hints),
            Transcript,
            partial(
                transcribe.transcribe,
                model=speech_model,
                language=settings.language,
                vocabulary=settings.vocabulary,
                device=device,
            ),
        )
        self._punctuate: Step[Transcript, Transcript] = Step(
            "punctuate",
            _code("punctuate", "tagging"),
            Transcript,
            partial(punctuate.punctuate, device=device),
        )
        self._trim: Step[Transcript, Transcript] = Step(
            "trim", _code("trim", "tagging"), Transcript, partial(trim.trim, device=device)
        )
        masks = anonymize.AnonymizeOptions(
            mask_everyone=settings.mask_everyone,
            keep_names=settings.keep_names,
            mask_terms=settings.mask_terms,
            mask_organizations=settings.mask_organizations,
            mask_places=settings.mask_places,
            spacy_pipeline=settings.spacy_pipeline,
        )
        self._anonymize: Step[Transcript, Anonymized] = Step(
            "anonymize",
            (_code("anonymize", "tagging"), masks, model_version(settings.spacy_pipeline)),
            Anonymized,
            lambda transcripts: anonymize.anonymize(transcripts, masks, device=device),
        )
        summarizer = settings.summarizer or summarize.DEFAULT_SUMMARIZER
        summarize.check_summarizer(summarizer)
        self._summarize: Step[Transcript, Summary] = Step(
            "summarize",
            with_summary and (_code("summarize"), model_version(summarizer), settings.points),
            Summary,
            partial(
                summarize.summarize, summarizer=summarizer, device=device, points=settings.points
            ),
        )
        self._anonymize_summary: Step[tuple[Summary, Anonymized], Summary] = Step(
            "anonymize",
            ("summary", self._anonymize.version),
            Summary,
            lambda pairs: anonymize.anonymize_summaries(
                [summary for summary, _ in pairs], [known for _, known in pairs], device=device
            ),
        )
        self._cleaning_version = make_key(
            self._punctuate.version,
            settings.trim and self._trim.version,
            settings.anonymize and self._anonymize.version,
            self._summarize.version,
        )

    def run(
        self,
        sources: Sequence[Source],
        opener: reading.Opener = ingest.ingest,
        *,
        name_failures: bool = True,
    ) -> list[Outcome]:
        """An outcome for each source. Only a wrong setting, which would fail all, is raised.

        Without `name_failures`, a failed source's name is hidden whole, which takes no model.
        """
        items = [Item(source) for source in sources]
        transcripts = self._read(items, opener)
        transcripts = self._punctuate.run(_tasks(transcripts), self._cache)
        if self._settings.trim:
            transcripts = self._trim.run(_tasks(transcripts), self._cache)
        masked: Entries[Anonymized] = {}
        if self._settings.anonymize:
            masked = self._anonymize.run(_tasks(transcripts), self._cache)
            # Filed by the masked text, a summary outlives a change that masks nothing new.
            transcripts = {item: Entry.of(entry.value.transcript) for item, entry in masked.items()}
        summaries: Entries[Summary] = {}
        if self._with_summary:
            summaries = self._summarize.run(_tasks(transcripts), self._cache)
            if self._settings.anonymize:
                summaries = self._anonymize_summary.run(_paired(summaries, masked), self._cache)
        in_source = self._names_in_sources(items, name_failures) if self._settings.anonymize else {}
        return [
            _outcome(
                item,
                transcripts[item].value if item in transcripts else None,
                summaries[item].value if item in summaries else None,
                masked[item].value if item in masked else None,
                in_source.get(item),
            )
            for item in items
        ]

    def fingerprint(self, source: Source) -> str:
        """Changes with anything that could change the result, short of a download."""
        return make_key(self._reading_version(source), self._cleaning_version)

    def must_download(self, source: Source) -> bool:
        return bool(source.url) and not source.problem and not self._recall(source)

    def _reading_version(self, source: Source) -> object:
        version = code_version("stages.ingest"), source.title
        if source.location is None:
            return version, source.text
        choices = self._settings.force_asr, self._settings.audio_track, self._transcribe.version
        return version, choices, source.url or reading.files_state(source)

    def _recall(self, source: Source) -> Entry[Transcript] | None:
        if not (shelf_life := reading.shelf_life(source)):
            return None
        return self._cache.get(make_key(self._reading_version(source)), Transcript, shelf_life)

    def _read(self, items: list[Item], opener: reading.Opener) -> Entries[Transcript]:
        """Ingest, and transcribe what turns out to be sound."""
        transcripts: Entries[Transcript] = {}
        recordings: list[Task[Recording]] = []
        keys: dict[Item, str] = {}
        with ExitStack() as stack:
            for item in items:
                if item.source.problem:
                    item.error = InputError(item.source.problem)
                    continue
                if known := self._recall(item.source):
                    transcripts[item] = known
                    continue
                if reading.shelf_life(item.source):
                    keys[item] = make_key(self._reading_version(item.source))
                try:
                    with timed("ingest", {item: 1}):
                        content = reading.read(item.source, self._settings, opener, stack)
                        if isinstance(content, Recording):
                            recordings.append(_listening(item, content, self._cache.enabled))
                        else:
                            transcripts[item] = Entry.of(content)
                except SettingsError:
                    raise
                except Exception as error:
                    item.error = explain(error, "ingest")
            transcripts |= self._transcribe.run(recordings, self._cache)
        for item in keys.keys() & transcripts.keys():
            self._cache.put(keys[item], transcripts[item])
        return transcripts

    def _names_in_sources(self, items: list[Item], name_failures: bool) -> dict[Item, Names]:
        """A file can be named after someone who is never mentioned in it."""
        words = {
            item: [
                phrase
                for name in dict.fromkeys((item.source.name, item.source.url or ""))
                for phrase in phrases(mask_source(name, None))
            ]
            for item in items
        }
        asking = {
            Item(item.source): item
            for item in items
            if words[item] and (name_failures or not item.error)
        }
        questions = {
            stand_in: Entry.of(Transcript.from_texts(words[item]))
            for stand_in, item in asking.items()
        }
        answers = self._anonymize.run(_tasks(questions), self._cache)
        masked = {asking[stand_in]: entry.value.transcript for stand_in, entry in answers.items()}
        return {item: differences(words[item], masked.get(item)) for item in items}


def _code(*packages: str) -> list[str]:
    return [code_version(f"stages.{package}") for package in ("core", "networks", *packages)]


def _tasks(entries: Entries[T]) -> list[Task[T]]:
    return [
        Task(item, entry.digest, _later(entry), len(entry.data)) for item, entry in entries.items()
    ]


def _paired(
    summaries: Entries[Summary], masked: Entries[Anonymized]
) -> list[Task[tuple[Summary, Anonymized]]]:
    def task(item: Item) -> Task[tuple[Summary, Anonymized]]:
        summary, known = summaries[item], masked[item]
        return Task(item, summary.digest + known.digest, lambda: (summary.value, known.value))

    return [task(item) for item in summaries]


def _later(entry: Entry[T]) -> Callable[[], T]:
    return lambda: entry.value


def _listening(item: Item, recording: Recording, cached: bool) -> Task[Recording]:
    """Filed by the sound itself, so a copy, a new name or a new download is not heard twice."""
    content = None
    if cached:
        sound = hashlib.sha256()
        for block in recording.read():
            sound.update(block.tobytes())
        content = make_key(sound.digest(), recording.title, recording.chapters, recording.warnings)
    return Task(item, content, lambda: recording, recording.duration or 1)


def _outcome(
    item: Item,
    transcript: Transcript | None,
    summary: Summary | None,
    masked: Anonymized | None,
    in_source: Names | None,
) -> Outcome:
    """`in_source` is None when anonymization is off. Credentials are hidden even then."""
    source, known = item.source, masked.names if masked else {}

    def mask(text: str, *, by_source: bool = True) -> str:
        without_details = mask_source(text, None)
        if in_source is None:
            return without_details if "[Credentials]" in without_details else text
        names = in_source if by_source else {}
        return mask_source(hide(hide_phone_numbers(without_details), names, known), masked)

    name = mask(source.name)
    result = Result(name if source.id is None else source.id, timings=item.timings)
    if item.error or transcript is None:
        # Only a site's reply can repeat a part of the source. Our own words would be garbled.
        message = str(item.error)
        error = " ".join(mask(message, by_source=ingest.SITE_SAID in message).split())
        return Outcome(replace(result, error=error), name, failure=type(item.error or InputError()))
    title = transcript.title and hide(transcript.title, in_source or {}, known)
    transcript = replace(transcript, title=title, tags="")
    url = source.url if source.url and mask(source.url) == source.url else None
    return Outcome(replace(result, transcript=transcript, summary=summary, url=url), name, known)
