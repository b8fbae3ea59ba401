"""Reads windows, checks each reading against the sound, and reads the faulty ones again."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import pairwise

import numpy as np

from vidgist.stages.core.errors import SettingsError
from vidgist.stages.core.transcript import Word
from vidgist.stages.transcribe.alignment import HeardWord, align, segments, timed
from vidgist.stages.transcribe.decoding import Draft, decode
from vidgist.stages.transcribe.model import Encoded, Whisper
from vidgist.stages.transcribe.voice import FRAME_SECONDS, Frames, amplified
from vidgist.stages.transcribe.windows import LEAST_SPEECH_SECONDS, halves

# Whisper's own thresholds.
LOOPING_COMPRESSION = 2.4
DOUBTFUL_LOG_PROBABILITY = -1.0
NO_SPEECH = 0.6

BRIEF_SPEECH_SECONDS = 2.0
"""Over a brief noise Whisper writes stock phrases with confidence, so that is no defence."""
LONGEST_WORD_SECONDS = 2.0
"""More speech than this from one word's start to the next means that words were left out."""
LONGEST_TRANSLATED_WORD_SECONDS = 4.0
RUN_ON_WORDS, RUN_ON_FRAMES = 3, 3
LOOP_FAULT_SECONDS = 5.0
SHORTEST_TO_HALVE = int(6.0 / FRAME_SECONDS)
MAX_HALVINGS = 2
MAX_HINT_TOKENS = 200


@dataclass(frozen=True, slots=True)
class Passage:
    """A window to read."""

    window: Frames
    language: str
    no_speech: float = 0.0


@dataclass(frozen=True, slots=True)
class Reading:
    words: tuple[Word, ...]
    fault_seconds: float
    """Roughly how much speech was skipped or lost to a loop."""
    doubtful_seconds: float
    """How much speech Whisper was unsure of."""

    def __add__(self, other: "Reading") -> "Reading":
        return Reading(
            self.words + other.words,
            self.fault_seconds + other.fault_seconds,
            self.doubtful_seconds + other.doubtful_seconds,
        )

    @property
    def letters(self) -> str:
        return _letters(" ".join(word.text for word in self.words))


class Reader:
    def __init__(self, whisper: Whisper, vocabulary: Sequence[str]) -> None:
        self.whisper = whisper
        self.terms = list(
            dict.fromkeys(" ".join(term.split()) for term in vocabulary if term.strip())
        )
        hint = whisper.tokens.encode(f" {', '.join(self.terms)}.")
        if len(hint) > MAX_HINT_TOKENS:
            raise SettingsError(
                f"The vocabulary is too long: it takes {len(hint)} tokens, and Whisper has room "
                f"for {MAX_HINT_TOKENS} (about 50 names)."
            )
        self._hint = [whisper.tokens.previous, *hint] if self.terms else []

    def encode(self, windows: Sequence[Frames]) -> Encoded:
        return self.whisper.encode([amplified(window.samples.ravel()) for window in windows])

    def read(self, passages: Sequence[Passage], audio: Encoded, halvings: int = 0) -> list[Reading]:
        """A reading of each passage, whose encoding is in `audio`."""
        readings = self._read_with_hint(passages, audio)
        faulty = [
            index
            for index, reading in enumerate(readings)
            if reading.fault_seconds and len(passages[index].window) >= SHORTEST_TO_HALVE
        ]
        if not faulty or halvings == MAX_HALVINGS:
            return readings
        # Whole halves are read again, so that no word can be written twice at a seam.
        parts = [
            replace(passages[i], window=half) for i in faulty for half in halves(passages[i].window)
        ]
        again = self.read(parts, self.encode([part.window for part in parts]), halvings + 1)
        for index, first, second in zip(faulty, again[::2], again[1::2], strict=True):
            both = first + second
            # Given less to go on, an unsure Whisper fills the gap with stock phrases.
            sure = both.doubtful_seconds < passages[index].window.speech_seconds / 2
            if sure and _badness(both) < _badness(readings[index]):
                readings[index] = both
        return readings

    def _read_with_hint(self, passages: Sequence[Passage], audio: Encoded) -> list[Reading]:
        """Where the hint may have leaked or misled, a reading without it has to bear it out."""
        readings = self._read_once(passages, audio, self._hint)
        suspect = [
            i for i, reading in enumerate(readings) if self._hint and self._is_suspect(reading)
        ]
        if suspect:
            plain = self._read_once([passages[i] for i in suspect], audio[suspect], [])
            for index, unhinted in zip(suspect, plain, strict=True):
                if not _is_respelling(readings[index].letters, unhinted.letters):
                    readings[index] = unhinted
        return readings

    def _is_suspect(self, reading: Reading) -> bool:
        """Whether the reading is faulty, recites the list, or opens or closes with a term."""
        letters, terms = reading.letters, [term for term in map(_letters, self.terms) if term]
        return (
            _badness(reading) > 0
            or any(letters.startswith(term) or letters.endswith(term) for term in terms)
            or any(first + second in letters for first, second in pairwise(terms))
        )

    def _read_once(
        self, passages: Sequence[Passage], audio: Encoded, hint: list[int]
    ) -> list[Reading]:
        drafts = decode(
            self.whisper,
            audio,
            [hint + self._task(p.language) for p in passages],
            [p.window for p in passages],
        )
        return [
            self._check(draft, passage) for draft, passage in zip(drafts, passages, strict=True)
        ]

    def _task(self, language: str) -> list[int]:
        tokens = self.whisper.tokens
        if self.whisper.english_only:
            return [tokens.start]
        task = tokens.transcribe if language == "en" else tokens.translate
        return [tokens.start, tokens.languages[language], task]

    def _check(self, draft: Draft, passage: Passage) -> Reading:
        window, tokens = passage.window, self.whisper.tokens
        doubtful = np.mean(draft.log_probabilities) < DOUBTFUL_LOG_PROBABILITY
        slight = doubtful or window.speech_seconds < BRIEF_SPEECH_SECONDS
        if window.speech_seconds < LEAST_SPEECH_SECONDS or (
            slight and passage.no_speech > NO_SPEECH
        ):
            return Reading((), 0.0, window.speech_seconds)
        words = [
            word
            for segment in segments(align(draft, tokens))
            if not is_invented(segment, window)
            for word in segment
        ]
        if passage.language == "en":
            words = without_run_on(words, window)
        longest = (
            LONGEST_WORD_SECONDS if passage.language == "en" else LONGEST_TRANSLATED_WORD_SECONDS
        )
        looped = draft.tokens[-1] != tokens.end or is_repetitive(" ".join(w.text for w in words))
        return Reading(
            tuple(timed(word, window) for word in words),
            skipped_seconds(words, window, longest) + looped * LOOP_FAULT_SECONDS,
            window.speech_seconds if doubtful else 0.0,
        )


def skipped_seconds(words: Sequence[HeardWord], window: Frames, longest_word: float) -> float:
    """The speech that no word accounts for."""
    starts = [0, *(word.first for word in words), len(window)]
    spans = (window[first:last].speech_seconds for first, last in pairwise(starts))
    limits = [longest_word, *(max(longest_word, _spelled_out_seconds(w.text)) for w in words)]
    return sum(seconds for seconds, limit in zip(spans, limits, strict=True) if seconds > limit)


def without_run_on(words: list[HeardWord], window: Frames) -> list[HeardWord]:
    """Where the sound breaks off in a sentence, Whisper finishes it from imagination."""
    heard = [word for word in words if word.first < len(window) - RUN_ON_FRAMES]
    return heard if len(words) - len(heard) >= RUN_ON_WORDS else words


def is_invented(segment: Sequence[HeardWord], window: Frames) -> bool:
    """Whether a segment has no letters, or far too little speech under it for its words."""
    if not _letters("".join(word.text for word in segment)):
        return True
    voice = window.voice[segment[0].first : segment[-1].last + 1]
    return bool(voice.sum() * FRAME_SECONDS < 0.03 * len(segment))


def is_repetitive(text: str) -> bool:
    return len(text.encode()) > LOOPING_COMPRESSION * len(zlib.compress(text.encode()))


def _spelled_out_seconds(text: str) -> float:
    """A number or an address is one written word but many spoken ones."""
    return 0.5 * len(text) if re.search(r"\d|\w[./@]\w", text) else 0.0


def _badness(reading: Reading) -> float:
    return reading.fault_seconds + 0.25 * reading.doubtful_seconds


def _is_respelling(hinted: str, plain: str) -> bool:
    """Whether two readings differ only in spelling: neither has a stretch that the other lacks."""
    matcher = SequenceMatcher(None, hinted, plain, autojunk=False)
    extra = (abs((b - a) - (d - c)) for _, a, b, c, d in matcher.get_opcodes())
    return matcher.ratio() > 0.6 and max(extra, default=0) <= 3


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
