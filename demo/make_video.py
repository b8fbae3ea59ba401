"""Voices script.txt with Piper's public-domain LJSpeech voice: python demo/make_video.py OUT.mp4"""

import argparse
import os
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from vidgist.stages.core.hub import fetch
from vidgist.stages.core.prepared import NO_TELEMETRY

SCRIPT = Path(__file__).with_name("script.txt")
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
PAUSE_SECONDS = 0.4
WIDTH, HEIGHT = 320, 180


def speak(text: str) -> tuple[NDArray[np.float32], int]:
    """The samples and their rate."""
    os.environ.update(NO_TELEMETRY)  # before Piper imports ONNX Runtime
    from piper import PiperVoice, SynthesisConfig

    voice = PiperVoice.load(fetch("rhasspy/piper-voices", [VOICE, f"{VOICE}.json"]) / VOICE)
    rate = voice.config.sample_rate
    pause = np.zeros(round(PAUSE_SECONDS * rate), np.float32)
    # Without noise, every run says it the same way.
    steady = SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0, volume=0.8)
    pieces = [pause]
    for sentence in voice.synthesize(" ".join(text.split()), steady):
        pieces += [sentence.audio_float_array, pause]
    return np.concatenate(pieces, dtype=np.float32), rate


def draw_jar(fullness: float) -> av.VideoFrame:
    picture = np.full((HEIGHT, WIDTH, 3), (244, 236, 222), np.uint8)
    picture[20:32, 124:196] = (90, 96, 104)
    picture[32:160, 116:204] = (200, 216, 222)
    picture[156 - round(116 * fullness) : 156, 120:200] = (84, 52, 32)
    return av.VideoFrame.from_ndarray(picture, format="rgb24")


def write_video(path: Path, samples: NDArray[np.float32], rate: int) -> None:
    seconds = len(samples) // rate + 1
    with av.open(path, "w", options={"movflags": "faststart"}) as container:
        video = container.add_stream("h264", rate=1, width=WIDTH, height=HEIGHT)
        audio = container.add_stream("aac", rate=rate, layout="mono", bit_rate=40_000)
        for second in range(seconds):
            container.mux(video.encode(draw_jar(second / seconds)))
        sound = av.AudioFrame.from_ndarray(samples[None], format="fltp", layout="mono")
        sound.sample_rate, sound.pts = rate, 0
        container.mux([*audio.encode(sound), *audio.encode(), *video.encode()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the MP4 file to write")
    output = parser.parse_args().output
    output.parent.mkdir(parents=True, exist_ok=True)
    write_video(output, *speak(SCRIPT.read_text("utf-8")))


if __name__ == "__main__":
    main()
