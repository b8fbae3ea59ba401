"""Times `summarize` and `batch` against the pipelines that people put together themselves.

    python benchmarks/pipeline.py DATA --captions FILE [--work recording captions batch]

DATA holds audio_librispeech and how2; FILE is about an hour of captions. Times are for the whole
process, after a run on a small input has prepared each tool's models.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pysubs2
from processes import Run, timed, vidgist
from transcribe import join_utterances, write_wave
from transcribe_peers import convert

from vidgist.corpora import Pair, plain, read_corpus
from vidgist.stages.core.devices import thread_count
from vidgist.stages.transcribe import DEFAULT_MODEL
from vidgist.stages.transcribe.model import fetch_whisper

Row = tuple[str, str, Run, Run]


def peer(name: str, *arguments: object) -> Run:
    return timed(Path(__file__).with_name("pipeline_peers.py"), name, thread_count(), *arguments)


def recording(options: argparse.Namespace, folder: Path) -> Iterator[Row]:
    weights = convert("faster-whisper", fetch_whisper(DEFAULT_MODEL))
    for minutes in options.warm_up * [0.5] + [10]:
        sound, _ = join_utterances(options.data / "audio_librispeech", "held-out", minutes)
        file = write_wave(folder / "recording.wav", sound)
        runs = vidgist("summarize", file), peer("recording", file, weights)
        yield f"`summarize`, {minutes} minutes of sound", "faster-whisper, then BART", *runs


def captions(options: argparse.Namespace, folder: Path) -> Iterator[Row]:
    cues = pysubs2.load(str(options.captions))
    for minutes in options.warm_up * [1] + [60]:
        kept, file = pysubs2.SSAFile(), folder / "captions.srt"
        kept.extend(cue for cue in cues if cue.start < 60_000 * minutes)
        kept.save(str(file))
        work = f"`summarize`, {kept[-1].end / 60_000:.0f} minutes of captions"
        yield work, "BART", vidgist("summarize", file), peer("captions", file)


def batch(options: argparse.Namespace, folder: Path) -> Iterator[Row]:
    for count in options.warm_up * [2] + [options.transcripts]:
        rows = read_corpus(options.data / "how2" / "test.jsonl.gz")
        pairs = islice((row for row in rows if isinstance(row, Pair)), count)
        lines = (json.dumps({"id": pair.id, "text": _bare(pair.text)}) for pair in pairs)
        file = folder / "transcripts.jsonl"
        file.write_text("\n".join(lines), "utf-8")
        ours = vidgist("batch", file, "--out", folder / str(count), "--summarizer", "bertsum-ext")
        work = f"`batch`, {count:,} unpunctuated transcripts"
        yield work, "spaCy, then BERT-base", ours, peer("transcripts", file, options.spacy)


def _bare(text: str) -> str:
    return " ".join(filter(None, (word.strip('.,?!;:"') for word in plain(text).lower().split())))


WORK = {work.__name__: work for work in (recording, captions, batch)}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--captions", type=Path, required=True)
    parser.add_argument("--work", nargs="+", choices=WORK, default=list(WORK))
    parser.add_argument("--transcripts", type=int, default=1000)
    parser.add_argument("--spacy", default="en_core_web_sm", help="its name or folder")
    parser.add_argument(
        "--prepared", dest="warm_up", action="store_false", help="skip the small runs"
    )
    options = parser.parse_args()
    print("| Work | Peer | Seconds | The peer's | Times as fast | Peak GB | The peer's |")
    print("|---|---|---:|---:|---:|---:|---:|")
    for name in options.work:
        with tempfile.TemporaryDirectory() as folder:
            *_, (work, other, ours, theirs) = WORK[name](options, Path(folder))
        print(
            f"| {work} | {other} | {ours.seconds:.0f} | {theirs.seconds:.0f} "
            f"| {theirs.seconds / ours.seconds:.1f} | {ours.gigabytes:.1f} "
            f"| {theirs.gigabytes:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
