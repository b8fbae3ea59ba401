"""Cuts speech into the windows of at most 30 seconds that Whisper reads."""

from collections.abc import Iterable, Iterator

import numpy as np

from vidgist.stages.transcribe.voice import FRAME_SECONDS, Frames

# Whisper leaves out a last sentence that runs up to the very end of its 30 seconds.
LONGEST = int(29.0 / FRAME_SECONDS)
SHORTEST_CUT = int(18.0 / FRAME_SECONDS)
PAUSE_FRAMES = 25
"""A longer pause than this is no better a place to cut."""
LATENESS_WEIGHT = 0.2
"""How much a full window is worth beside a long pause, which scores about 1."""
LEAST_SPEECH_SECONDS = 0.2


def cut_windows(stream: Iterable[Frames]) -> Iterator[Frames]:
    """Windows cut at pauses, without those that hold no speech."""
    return (window for window in _cut(stream) if window.speech_seconds >= LEAST_SPEECH_SECONDS)


def halves(window: Frames) -> list[Frames]:
    """The window cut at the best pause near its middle."""
    cut = _best_pause(window, len(window) // 4, 3 * len(window) // 4, lateness_weight=0.0)
    return [window[:cut], window[cut:]]


def _cut(stream: Iterable[Frames]) -> Iterator[Frames]:
    pending = Frames.empty()
    for frames in stream:
        pending += frames
        while len(pending) > LONGEST:
            cut = _best_pause(pending, SHORTEST_CUT, LONGEST, LATENESS_WEIGHT)
            yield pending[:cut]
            pending = pending[cut:]
    yield pending


def _best_pause(frames: Frames, first: int, last: int, lateness_weight: float) -> int:
    """The middle of the longest pause, or failing that the quietest moment."""
    loudness = np.sqrt(np.square(frames.samples).mean(axis=1))
    quiet = 1 - np.minimum(loudness / (np.median(loudness) + 1e-9), 1)
    pause = 0.8 * (1 - frames.voice) + 0.2 * quiet
    kernel = np.bartlett(PAUSE_FRAMES)
    score = np.convolve(pause, kernel / kernel.sum(), "same")[first:last]
    return first + int(np.argmax(score * np.linspace(1 - lateness_weight, 1, len(score))))
