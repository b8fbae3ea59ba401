"""Finds speech in a stream of sound with Silero VAD, and drops the long stretches without it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vidgist.stages.core import runtime
from vidgist.stages.core.audio import SAMPLE_RATE
from vidgist.stages.core.errors import ModelError

FRAME = 512
"""Samples in each frame that the detector scores."""
FRAME_SECONDS = FRAME / SAMPLE_RATE
CONTEXT = 64
FRAMES_PER_CALL = 512

SPEECH = 0.5
"""A frame that scores this much is counted as speech."""
MAYBE_SPEECH = 0.25
"""Sound is kept from this score on: Whisper ignores a little noise, but a cut word is lost."""
MARGIN = 20
"""Frames kept on each side of speech, so that a pause still sounds like one."""
QUIET_PEAK, MAX_GAIN = 0.25, 100.0


@dataclass(frozen=True, slots=True)
class Frames:
    """Frames of a recording, in order but not always adjacent."""

    samples: NDArray[np.float32]
    """(frames, FRAME)"""
    voice: NDArray[np.float32]
    """The probability of speech in each."""
    numbers: NDArray[np.int64]
    """Where each lies in the recording."""

    @classmethod
    def empty(cls) -> "Frames":
        return cls(np.zeros((0, FRAME), np.float32), np.zeros(0, np.float32), np.zeros(0, np.int64))

    def __len__(self) -> int:
        return len(self.voice)

    def __getitem__(self, index: slice | NDArray[np.bool_]) -> "Frames":
        return Frames(self.samples[index], self.voice[index], self.numbers[index])

    def __add__(self, other: "Frames") -> "Frames":
        return Frames(
            np.concatenate([self.samples, other.samples]),
            np.concatenate([self.voice, other.voice]),
            np.concatenate([self.numbers, other.numbers]),
        )

    @property
    def speech_seconds(self) -> float:
        return float(np.count_nonzero(self.voice >= SPEECH) * FRAME_SECONDS)


def detect_voice(blocks: Iterable[NDArray[np.float32]]) -> Iterator[Frames]:
    """Every frame of the sound, scored."""
    detector = runtime.load_onnx(_detector_file())
    hidden = cell = np.zeros((1, 1, 128), np.float32)
    context, first = np.zeros((1, CONTEXT), np.float32), 0
    for samples in _in_frames(blocks):
        contexts = np.concatenate([context, samples[:, -CONTEXT:]])
        heard = amplified(np.concatenate([contexts[:-1], samples], axis=1))
        voice, hidden, cell = detector.run(input=heard, h=hidden, c=cell)
        yield Frames(samples, voice, np.arange(first, first + len(samples)))
        context, first = contexts[-1:], first + len(samples)


def drop_silence(stream: Iterable[Frames]) -> Iterator[Frames]:
    """The frames within MARGIN of speech."""
    held, decided = Frames.empty(), 0
    for frames in stream:
        held += frames
        # The newest frames wait, since speech may follow them.
        settled = max(len(held) - MARGIN, decided)
        yield held[decided:settled][_near_speech(held.voice)[decided:settled]]
        forgotten = max(settled - MARGIN, 0)
        held, decided = held[forgotten:], settled - forgotten
    if len(held):
        yield held[decided:][_near_speech(held.voice)[decided:]]


def amplified(samples: NDArray[np.float32]) -> NDArray[np.float32]:
    """Both networks miss words in a very quiet recording."""
    peak = max(float(np.abs(samples).max()), QUIET_PEAK / MAX_GAIN)
    return samples * np.float32(QUIET_PEAK / peak) if peak < QUIET_PEAK else samples


def _near_speech(voice: NDArray[np.float32]) -> NDArray[np.bool_]:
    return np.convolve(voice >= MAYBE_SPEECH, np.ones(2 * MARGIN + 1))[MARGIN:-MARGIN] > 0


def _in_frames(blocks: Iterable[NDArray[np.float32]]) -> Iterator[NDArray[np.float32]]:
    chunk, filled = np.zeros(FRAMES_PER_CALL * FRAME, np.float32), 0
    for block in blocks:
        while len(block):
            taken = min(len(block), len(chunk) - filled)
            chunk[filled : filled + taken] = block[:taken]
            block, filled = block[taken:], filled + taken
            if filled == len(chunk):
                yield chunk.reshape(-1, FRAME)
                chunk, filled = np.zeros_like(chunk), 0
    if filled:
        yield chunk.reshape(-1, FRAME)[: -(-filled // FRAME)]


def _detector_file() -> Path:
    # Importing the package would load torch and limit it to one thread.
    package = find_spec("silero_vad")
    if package is None or package.origin is None:
        raise ModelError("Voice detection needs the silero-vad package, which is not installed.")
    return Path(package.origin).parent / "data" / "silero_vad_16k_sequence.onnx"
