"""The one place that orders the stages."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import TypeVar

from vidgist import reading
from vidgist.cache import Cache, Entry, code_version, make_key, model_version
from vidgist.outcome import Outcome, conclude
from vidgist.settings import Settings
from vidgist.source import Names, Source, differences, hide, phrases
from vidgist.stages import anonymize, ingest, punctuate, summarize, transcribe, trim
from vidgist.stages.anonymize import Anonymized, mask_source
from vidgist.stages.core.audio import Recording
from vidgist.stages.core.errors import InputError, SettingsError
from vidgist.stages.core.transcript import Summary, Transcript
from vidgist.steps import Item, Step, Task, explain, timed

__all__ = ["Outcome", "Pipeline"]

T = TypeVar("T")
U = TypeVar("U")
Entries = dict[Item, Entry[T]]


class Pipeline:
    """The stages under one set of settings. Nothing is loaded until a stage has work."""

    def __init__(self, settings: Settings, *, with_summary: bool) -> None:
        settings.check_server()  # A copy of settings is not validated.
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
        self._summarizer = settings.summarizer or summarize.DEFAULT_SUMMARIZER
        if not settings.server:
            summarize.check_summarizer(self._summarizer)
        self._selector = settings.selector or summarize.DEFAULT_SELECTOR
        summarize.check_selector(self._selector)
        models = model_version(self._summarizer), model_version(self._selector)
        shape = settings.points, settings.words, settings.check, settings.server
        self._summarize: Step[tuple[Transcript, str], Summary] = Step(
            "summarize",
            with_summary and (_code("summarize", "tagging"), models, shape),
            Summary,
            self._write,
        )
        self._anonymize_summary: Step[tuple[Summary, Anonymized], Summary] = Step(
            "anonymize",
            ("summary", self._anonymize.version),
            Summary,
            lambda pairs: anonymize.anonymize_summaries(
                [summary for summary, _ in pairs], [known for _, known in pairs], device=device
            ),
        )
        self._anonymize_query: Step[tuple[str, Anonymized], str] = Step(
            "anonymize",
            (code_version("query"), self._anonymize.version),
            str,
            partial(_mask_queries, device=device),
        )
        self._cleaning_version = make_key(
            self._punctuate.version,
            settings.trim and self._trim.version,
            settings.anonymize and self._anonymize.version,
            self._summarize.version,
            with_summary and settings.query and (settings.query, self._anonymize_query.version),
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
        in_source: dict[Item, Names] = {}
        if self._settings.anonymize:
            masked = self._anonymize.run(_tasks(transcripts), self._cache)
            in_source = self._names_in_sources(items, name_failures)
            # Filed by the masked text, a summary outlives a change that masks nothing new.
            transcripts = {
                item: Entry.of(_with_title_masked(entry.value, in_source[item]))
                for item, entry in masked.items()
            }
        queries: Entries[str] = {}
        summaries: Entries[Summary] = {}
        if self._with_summary:
            queries = dict.fromkeys(transcripts, Entry.of(self._settings.query or ""))
            if self._settings.anonymize and self._settings.query:
                queries = self._anonymize_query.run(_paired(queries, masked), self._cache)
            summaries = self._summarize.run(_paired(transcripts, queries), self._cache)
            if self._settings.anonymize:
                summaries = self._anonymize_summary.run(_paired(summaries, masked), self._cache)
        return [
            conclude(
                item,
                _value(transcripts, item),
                _value(summaries, item),
                _value(queries, item) or None,
                _value(masked, item),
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

    def _write(self, pairs: list[tuple[Transcript, str]]) -> list[Summary]:
        """Summarize together the transcripts whose queries read the same once masked."""
        groups: dict[str, dict[int, Transcript]] = {}
        for index, (transcript, query) in enumerate(pairs):
            groups.setdefault(query, {})[index] = transcript
        written: dict[int, Summary] = {}
        for query, group in groups.items():
            summaries = summarize.summarize(
                list(group.values()),
                summarizer=self._summarizer,
                selector=self._selector,
                device=self._settings.device,
                points=self._settings.points,
                words=self._settings.words,
                checked=self._settings.check,
                server=self._settings.server,
                query=query or None,
            )
            written.update(zip(group, summaries, strict=True))
        return [written[index] for index in range(len(pairs))]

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


def _mask_queries(pairs: list[tuple[str, Anonymized]], device: str) -> list[str]:
    from vidgist.query import mask_queries  # It loads the tagger, which a cached run does without.

    return mask_queries(pairs, device)


def _tasks(entries: Entries[T]) -> list[Task[T]]:
    return [
        Task(item, entry.digest, _later(entry), len(entry.data)) for item, entry in entries.items()
    ]


def _paired(firsts: Entries[T], seconds: Entries[U]) -> list[Task[tuple[T, U]]]:
    def task(item: Item) -> Task[tuple[T, U]]:
        first, second = firsts[item], seconds[item]
        content = first.digest + second.digest
        return Task(item, content, lambda: (first.value, second.value), len(first.data))

    return [task(item) for item in firsts if item in seconds]


def _value(entries: Entries[T], item: Item) -> T | None:
    return entries[item].value if item in entries else None


def _with_title_masked(masked: Anonymized, in_source: Names) -> Transcript:
    """A title often repeats the file's name, in which a name may be plainer."""
    title = masked.transcript.title
    return replace(masked.transcript, title=title and hide(title, in_source, masked.names))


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
