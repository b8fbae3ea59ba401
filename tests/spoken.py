"""Real speech for tests: the demo video's sound."""

from functools import cache
from pathlib import Path

import numpy as np

from vidgist.stages.core.audio import SAMPLE_RATE, Recording
from vidgist.stages.ingest import IngestOptions, ingest

DEMO = Path(__file__).parents[1] / "demo"
SCRIPT = (DEMO / "script.txt").read_text("utf-8")


@cache
def demo_sound():
    with ingest(str(DEMO / "how-to.mp4"), IngestOptions(force_asr=True)) as recording:
        return np.concatenate(list(recording.read()))


@cache
def sentences():
    """The sound of each sentence, cut at the digital silences between them."""
    sound, step = demo_sound(), SAMPLE_RATE // 100
    peaks = np.abs(sound[: len(sound) // step * step]).reshape(-1, step).max(axis=1)
    loud = np.flatnonzero(peaks > 0.002)
    runs = np.split(loud, np.flatnonzero(np.diff(loud) > 38) + 1)
    return [sound[run[0] * step : (run[-1] + 1) * step] for run in runs]


def silence(seconds):
    return np.zeros(round(seconds * SAMPLE_RATE), np.float32)


def recording(*sounds, **details):
    return Recording(lambda: iter(sounds), sum(map(len, sounds)) / SAMPLE_RATE, **details)
