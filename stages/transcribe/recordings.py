"""Takes recordings through recognition, with their windows sharing batches."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import islice

from vidgist.stages.core import progress
from vidgist.stages.core.audio import Recording
from vidgist.stages.core.errors import InputError, LanguageError, SettingsError, VidgistError
from vidgist.stages.core.transcript import Sentence, Transcript, Word
from vidgist.stages.transcribe.decoding import FirstImpression, listen
from vidgist.stages.transcribe.languages import NAMES
from vidgist.stages.transcribe.model import load_whisper
from vidgist.stages.transcribe.read_ahead import ReadAhead
from vidgist.stages.transcribe.reading import LOOP_FAULT_SECONDS, Passage, Reader, Reading
from vidgist.stages.transcribe.voice import FRAME_SECONDS, Frames, detect_voice, drop_silence
from vidgist.stages.transcribe.windows import cut_windows

OPENING_WINDOWS = 4
"""A recording's language is judged from this many windows of speech."""
SURE_OF_LANGUAGE, ENOUGH_TO_SWITCH_SECONDS = 0.9, 5.0
"""A window this sure, with this much speech, is read in its own language."""
WINDOWS_AHEAD = 16
UNCLEAR_SHARE = 0.2
NOT_ENGLISH_SHARE = 0.5


@dataclass(slots=True)
class _Job:
    """One recording and what is known of it so far."""

    recording: Recording
    language: str | None
    error: VidgistError | None = None
    words: list[Word] = field(default_factory=list)
    speech_seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    """By language."""
    unclear_seconds: float = 0.0
    gaps: list[float] = field(default_factory=list)
    """Where windows start that still miss speech after being read again."""
    reached: float = 0.0

    def add(self, passage: Passage, reading: Reading) -> None:
        seconds = passage.window.speech_seconds
        self.words += reading.words
        if reading.words:
            self.speech_seconds[passage.language] += seconds
        self.unclear_seconds += min(reading.fault_seconds + reading.doubtful_seconds, seconds)
        if reading.fault_seconds > LOOP_FAULT_SECONDS:
            self.gaps.append(float(passage.window.numbers[0]) * FRAME_SECONDS)
        self.reached = float(passage.window.numbers[-1]) * FRAME_SECONDS


_Group = list[tuple[_Job, Frames]]


def transcribe_all(
    recordings: Sequence[Recording],
    model: str,
    language: str | None,
    vocabulary: Sequence[str],
    device: str,
) -> list[Transcript | VidgistError]:
    jobs = [_Job(recording, language or None) for recording in recordings]
    durations = [recording.duration or 0.0 for recording in recordings]
    total = sum(durations) if all(durations) else None
    with closing(ReadAhead(_groups(jobs), WINDOWS_AHEAD)) as groups:
        whisper = load_whisper(model, device)
        if (
            language
            and language != "en"
            and not (whisper.translates and language in whisper.tokens.languages)
        ):
            raise SettingsError(_cannot_translate(language))
        reader = Reader(whisper, vocabulary)
        with progress.task("Transcribing") as update:
            for batch in _batches(groups, whisper.batch_size):
                _recognize(batch, reader, pinned=bool(language))
                update(sum(job.reached for job in jobs), total)
    return [_result(job, whisper.english_only and not language) for job in jobs]


def _groups(jobs: Sequence[_Job]) -> Iterator[_Group]:
    """Windows that must share a batch: a recording's opening ones, then one at a time."""
    for job in jobs:
        try:
            windows = cut_windows(drop_silence(detect_voice(job.recording.read())))
            yield [(job, window) for window in islice(windows, OPENING_WINDOWS)]
            for window in windows:
                if job.error:
                    break
                yield [(job, window)]
        except VidgistError as error:
            job.error = error
        except Exception as error:  # A decoder's failure on one file must not lose the others.
            job.error = InputError(f"The sound could not be read ({type(error).__name__}).")
            job.error.__cause__ = error


def _batches(groups: Iterable[_Group], size: int) -> Iterator[_Group]:
    batch: _Group = []
    for group in groups:
        batch += [(job, window) for job, window in group if not job.error]
        if len(batch) >= size:
            yield batch
            batch = []
    if batch:
        yield batch


def _recognize(batch: _Group, reader: Reader, pinned: bool) -> None:
    whisper = reader.whisper
    audio = reader.encode([window for _, window in batch])
    heard = list(zip(batch, listen(whisper, audio), strict=True))
    passages = {}
    for row, ((job, window), impression) in enumerate(heard):
        if job.language is None:
            own = [(frames, first) for (owner, frames), first in heard if owner is job]
            job.language = "en" if whisper.english_only else vote(own[:OPENING_WINDOWS])
        fixed = pinned or whisper.english_only
        language = job.language if fixed else window_language(window, impression, job.language)
        if language != "en" and not whisper.translates:
            job.error = LanguageError(_cannot_translate(language))
        if not job.error:
            passages[row] = Passage(window, language, impression.no_speech)
    readings = reader.read(list(passages.values()), audio[list(passages)])
    for (row, passage), reading in zip(passages.items(), readings, strict=True):
        batch[row][0].add(passage, reading)


def vote(heard: Sequence[tuple[Frames, FirstImpression]]) -> str:
    """The likeliest language, each window counting by the speech in it."""
    return max(
        heard[0][1].languages,
        key=lambda code: sum(
            frames.speech_seconds * first.languages[code] for frames, first in heard
        ),
    )


def window_language(window: Frames, impression: FirstImpression, usual: str) -> str:
    own = vote([(window, impression)])
    sure = impression.languages[own] >= SURE_OF_LANGUAGE
    return own if sure and window.speech_seconds >= ENOUGH_TO_SWITCH_SECONDS else usual


def _result(job: _Job, assumed_english: bool) -> Transcript | VidgistError:
    if job.error:
        return job.error
    if not job.words:
        return InputError("No speech was found in the recording.")
    unclear = job.unclear_seconds / sum(job.speech_seconds.values())
    if assumed_english and unclear > NOT_ENGLISH_SHARE:
        return LanguageError(
            "The speech does not sound like English, and this Whisper model knows nothing else; "
            "use one without .en in its name, or --language en."
        )
    languages = sorted(job.speech_seconds, key=job.speech_seconds.__getitem__, reverse=True)
    warnings = list(job.recording.warnings)
    if foreign := [NAMES[code] for code in languages if code != "en"]:
        warnings.append(f"Speech in {' and '.join(foreign)} was translated to English.")
    if unclear > UNCLEAR_SHARE:
        warnings.append("Much of the speech was hard to make out; a larger model may do better.")
    if job.gaps:
        times = ", ".join(str(timedelta(seconds=int(start))) for start in job.gaps)
        warnings.append(f"Some words may be missing in the half minute after {times}.")
    return Transcript(
        (Sentence(tuple(job.words)),),
        title=job.recording.title,
        chapters=job.recording.chapters,
        language=languages[0],
        warnings=tuple(warnings),
    )


def _cannot_translate(language: str) -> str:
    return (
        f"This Whisper model cannot translate speech in {NAMES[language]}; "
        "use base, small, medium or large-v3."
    )
