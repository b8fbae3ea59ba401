"""Speed and word error rate of vidgist, faster-whisper and openai-whisper on the same weights.

    python benchmarks/transcribe.py DATA_DIR [--model small] [--noise-db 10] [--peers ...]

DATA_DIR holds LibriSpeech utterances and references.jsonl, whose rows have "file", "text",
"speaker" and "seconds". The utterances are joined, speaker after speaker, into one recording.
Times are for the whole process, after a run on a short clip has prepared each tool's models.
"""

import argparse
import json
import random
import tempfile
import wave
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import jiwer
import numpy as np
from faster_whisper import decode_audio
from numpy.typing import NDArray
from processes import Run, timed, vidgist
from transcribe_peers import PEERS, convert
from whisper.normalizers import EnglishTextNormalizer

from vidgist.stages.core.audio import SAMPLE_RATE
from vidgist.stages.core.devices import thread_count
from vidgist.stages.transcribe.model import fetch_whisper

Sound = NDArray[np.float32]


def join_utterances(
    data: Path, speakers: str, minutes: float | None, order: int = 0
) -> tuple[Sound, str]:
    """Every second speaker was used for tuning; the others, and whole chapters, were not."""
    rows = [json.loads(line) for line in (data / "references.jsonl").read_text().splitlines()]
    tuning = sorted({row["speaker"] for row in rows if "segments" not in row})[1::2]
    rows = [
        row
        for row in rows
        if speakers == "all" or (row["speaker"] in tuning) == (speakers == "tuning")
    ]
    if order:
        turns = sorted({row["speaker"] for row in rows})
        random.Random(order).shuffle(turns)
        rows.sort(key=lambda row: turns.index(row["speaker"]))
    if minutes:
        rows = [row for row in rows if row["seconds"] <= 60 * minutes]
        ends = np.cumsum([row["seconds"] for row in rows])
        rows = rows[: int(np.searchsorted(ends, 60 * minutes)) + 1]
    sound = np.concatenate([decode_audio(str(data / row["file"])) for row in rows])
    return sound, " ".join(row["text"] for row in rows)


def mix(speech: Sound, noise_file: Path | None, decibels: float) -> Sound:
    """The speech with the file, or else pink noise, this far below it."""
    if noise_file:
        noise = np.resize(decode_audio(str(noise_file)), len(speech))
    else:
        spectrum = np.fft.rfft(np.random.default_rng(0).standard_normal(60 * SAMPLE_RATE))
        hertz = np.fft.rfftfreq(60 * SAMPLE_RATE, 1 / SAMPLE_RATE)
        noise = np.resize(np.fft.irfft(spectrum / np.sqrt(hertz.clip(min=50))), len(speech))
    mixed = speech + noise * speech.std() / noise.std() * 10 ** (-decibels / 20)
    return np.asarray(mixed / max(1.0, np.abs(mixed).max()), np.float32)


def write_wave(path: Path, sound: Sound) -> Path:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((sound * 32767).astype("<i2").tobytes())
    return path


def run(tool: str, model: str, file: Path) -> Run:
    """vidgist leaves in what it would trim or mask, so that its words can be scored."""
    if tool != "vidgist":
        script = Path(__file__).with_name("transcribe_peers.py")
        return timed(script, tool, convert(tool, fetch_whisper(model)), file, thread_count())
    options = "--no-trim", "--no-anonymize", "--format", "json", "--asr-model", model
    ours = vidgist("transcribe", file, *options)
    sentences = json.loads(ours.output)["sentences"]
    return replace(ours, output=" ".join(sentence["text"] for sentence in sentences))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", nargs="+", default=["base"], help="one or more Whisper sizes")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument("--speakers", choices=["held-out", "tuning", "all"], default="held-out")
    parser.add_argument("--minutes", type=float, help="stop at the first utterance past this")
    parser.add_argument(
        "--orders", type=int, default=1, help="average over so many orders of the speakers"
    )
    parser.add_argument("--noise-db", type=float, help="mix in noise this far below the speech")
    parser.add_argument("--noise-file", type=Path, help="music or noise; pink noise by default")
    options = parser.parse_args()
    if options.noise_file and options.noise_db is None:
        parser.error("--noise-file needs --noise-db")

    joined = (options.data, options.speakers, options.minutes)
    orders = [join_utterances(*joined, order) for order in range(options.orders)]
    sounds = [sound for sound, _ in orders]
    condition = "clean"
    if options.noise_db is not None:
        sounds = [mix(sound, options.noise_file, options.noise_db) for sound in sounds]
        condition = f"noise {options.noise_db:g} dB below the speech"
    duration, normalize = fmean(map(len, sounds)) / SAMPLE_RATE, EnglishTextNormalizer()
    references = [normalize(text) for _, text in orders]
    print(f"{duration / 60:.1f} minutes, {condition}; threads: {thread_count()}\n")
    print("| Model | Tool | WER | Seconds | Peak GB | Times real time | Time against vidgist |")
    print("|---|---|---:|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        clip = write_wave(Path(folder, "clip.wav"), sounds[0][: 5 * SAMPLE_RATE])
        files = [write_wave(Path(folder, f"{n}.wav"), sound) for n, sound in enumerate(sounds)]
        for model in options.model:
            seconds: dict[str, float] = {}
            for tool in ["vidgist", *options.peers]:
                run(tool, model, clip)
                runs = [run(tool, model, file) for file in files]
                rate = jiwer.wer(references, [normalize(each.output) for each in runs])
                peak = max(each.gigabytes for each in runs)
                seconds[tool] = fmean(each.seconds for each in runs)
                print(
                    f"| {model} | {tool} | {rate:.2%} | {seconds[tool]:.1f} "
                    f"| {peak:.1f} | {duration / seconds[tool]:.0f} "
                    f"| {seconds[tool] / seconds['vidgist']:.2f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
