"""Time and memory of `transcribe` on one hour of speech and on ten.

    python benchmarks/long_recording.py DATA_DIR [--model small] [--hours 1 10]

DATA_DIR is as for transcribe.py; its utterances are repeated.
"""

import argparse
import tempfile
import wave
from pathlib import Path

from processes import vidgist
from transcribe import join_utterances

from vidgist.stages.core.audio import SAMPLE_RATE
from vidgist.stages.transcribe import DEFAULT_MODEL


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--hours", type=float, nargs="+", default=[1, 10])
    options = parser.parse_args()
    sound = (join_utterances(options.data, "all", None)[0] * 32767).astype("<i2")
    print("| Hours | Words | Seconds | Peak GB |\n|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "recording.wav")
        for place, hours in enumerate([0.01, *options.hours]):
            samples = round(hours * 3600 * SAMPLE_RATE)
            with wave.open(str(path), "wb") as file:
                file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
                for start in range(0, samples, len(sound)):
                    file.writeframes(sound[: samples - start].tobytes())
            run = vidgist("transcribe", path, "--asr-model", options.model)
            if place:  # The first run prepares the models.
                words = len(run.output.split())
                print(f"| {hours:g} | {words:,} | {run.seconds:.0f} | {run.gigabytes:.2f} |")


if __name__ == "__main__":
    main()
