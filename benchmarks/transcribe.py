"""Speed and word error rate of vidgist, faster-whisper and openai-whisper on the same weights.

    python benchmarks/transcribe.py DATA_DIR [--model small] [--noise-db 10] [--peers ...]

DATA_DIR holds LibriSpeech utterances and references.jsonl, whose rows have "file", "text",
"speaker" and "seconds". The utterances are joined, speaker after speaker, into one recording.
Times are for the whole process, after a run on a short clip has prepared each tool's models.
"""

import argparse
import json
import tempfile
import wave
from dataclasses import replace
from pathlib import Path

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


def join_utterances(data: Path, speakers: str, minutes: float | None) -> tuple[Sound, str]:
    """Every second speaker was used for tuning; the others, and whole chapters, were not."""
    rows = [json.loads(line) for line in (data / "references.jsonl").read_text().splitlines()]
    tuning = sorted({row["speaker"] for row in rows if "segments" not in row})[1::2]
    rows = [
        row
        for row in rows
        if speakers == "all" or (row["speaker"] in tuning) == (speakers == "tuning")
    ]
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
    parser.add_argument("--noise-db", type=float, help="mix in noise this far below the speech")
    parser.add_argument("--noise-file", type=Path, help="music or noise; pink noise by default")
    options = parser.parse_args()
    if options.noise_file and options.noise_db is None:
        parser.error("--noise-file needs --noise-db")

    sound, reference = join_utterances(options.data, options.speakers, options.minutes)
    condition = "clean"
    if options.noise_db is not None:
        sound = mix(sound, options.noise_file, options.noise_db)
        condition = f"noise {options.noise_db:g} dB below the speech"
    duration, normalize = len(sound) / SAMPLE_RATE, EnglishTextNormalizer()
    print(f"{duration / 60:.1f} minutes, {condition}; threads: {thread_count()}\n")
    print("| Model | Tool | WER | Seconds | Peak GB | Times real time | Time against vidgist |")
    print("|---|---|---:|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        clip = write_wave(Path(folder, "clip.wav"), sound[: 5 * SAMPLE_RATE])
        recording = write_wave(Path(folder, "recording.wav"), sound)
        for model in options.model:
            runs: dict[str, Run] = {}
            for tool in ["vidgist", *options.peers]:
                run(tool, model, clip)
                result = runs[tool] = run(tool, model, recording)
                rate = jiwer.wer(normalize(reference), normalize(result.output))
                print(
                    f"| {model} | {tool} | {rate:.2%} | {result.seconds:.1f} "
                    f"| {result.gigabytes:.1f} | {duration / result.seconds:.0f} "
                    f"| {result.seconds / runs['vidgist'].seconds:.2f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
