"""Kills a mixed batch at random moments, and compares its end with an undisturbed run's.

python benchmarks/batch_kill.py --items 1000 --kills 20
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from batch_support import batch_command, results, sentences, with_empty_cache

VIDEO = Path(__file__).parents[1] / "demo" / "how-to.mp4"
BAD_EVERY, VIDEO_EVERY = 20, 250
FRENCH = "Nous allons préparer une soupe avec des légumes du jardin, puis la servir chaude. " * 3
BAD_FILES = [
    (".srt", b"", "empty"),
    (".mp4", bytes(range(256)) * 8, "corrupt"),
    (".txt", FRENCH.encode(), "French"),
    (".json", b'{"segments": [{"text": "cut', "cut off"),
    (".txt", b"%PDF-1.7 and so on", "PDF"),
]


def write_inputs(folder: Path, count: int) -> list[str | None]:
    """For each item in input order, a word that its error must hold, or None if it is good."""
    folder.mkdir()
    files: list[str | None] = []
    jsonl, table = [], [("id", "transcript")]
    for number in range(count):
        lines, stem = sentences(number, 3 + number % 9), folder / f"file{number}"
        cause = None
        if number % BAD_EVERY == 7:
            suffix, content, cause = BAD_FILES[number // BAD_EVERY % len(BAD_FILES)]
            stem.with_suffix(suffix).write_bytes(content)
        elif number % VIDEO_EVERY == VIDEO_EVERY - 1:
            stem.with_suffix(".mp4").write_bytes(VIDEO.read_bytes())
        elif number % 4 == 0:
            jsonl.append(json.dumps({"id": number % 100, "text": " ".join(lines)}) + "\n")
            continue
        elif number % 4 == 1:
            table.append((str(number), " ".join(lines).lower().replace(".", "")))
            continue
        elif number % 4 == 2:
            stem.with_suffix(".txt").write_text("\n".join(lines))
        else:
            stem.with_suffix(".srt").write_text(
                "".join(
                    f"{n}\n00:00:{3 * n:02},000 --> 00:00:{3 * n + 2:02},000\n{line}\n\n"
                    for n, line in enumerate(lines, 1)
                )
            )
        files.append(cause)
    (folder / "rows.jsonl").write_text("".join(jsonl))
    with (folder / "table.csv").open("w", newline="") as file:
        csv.writer(file).writerows(table)
    return files + [None] * (count - len(files))


def snapshot(out: Path) -> dict[str, object]:
    """Everything in the folder but the journal and the timings."""
    files: dict[str, object] = {
        path.relative_to(out).as_posix(): path.read_bytes()
        for path in out.rglob("*")
        if path.is_file() and path.parent.name != ".vidgist"
    }
    return files | {"results.jsonl": [{**line, "timings": None} for line in results(out)]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)

    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        causes = write_inputs(root / "in", arguments.items)

        def start(name: str) -> subprocess.Popen[bytes]:
            command = batch_command([str(root / "in")], root / name, "--asr-model", "tiny")
            quiet = subprocess.DEVNULL
            return subprocess.Popen(command, env=environments[name], stdout=quiet, stderr=quiet)

        environments = {name: with_empty_cache(root / f"{name}-cache") for name in ("calm", "hit")}
        started = time.monotonic()
        start("calm").wait()
        seconds = time.monotonic() - started
        total_files = len(list((root / "calm" / "items").iterdir()))

        # Half of the kills come at a random time. Writing takes too little of the time for those
        # to hit it, so the rest come as a random file appears.
        kills = 0
        for share in sorted(chance.uniform(0, 0.9) for _ in range(arguments.kills)):
            job = start("hit")
            if kills % 2:
                while job.poll() is None and _count(root / "hit" / "items") < share * total_files:
                    time.sleep(0.002)
            else:
                time.sleep(chance.uniform(0, seconds / arguments.kills))
            job.kill()
            kills += job.wait() < 0
        start("hit").wait()

        calm, hit = snapshot(root / "calm"), snapshot(root / "hit")
        errors = [line["error"] for line in results(root / "hit")]

    different = sorted(name for name in calm | hit if calm.get(name) != hit.get(name))
    wrong = [
        (position, error)
        for position, (cause, error) in enumerate(zip(causes, errors, strict=True), 1)
        if (cause not in (error or "") if cause else error)
    ]
    print(f"Undisturbed: {seconds:.1f} s. Kills that landed: {kills} of {arguments.kills}.")
    if different or wrong:
        print(f"{len(different)} files differ: {different[:5]}. Wrong outcomes: {wrong[:5]}.")
        return 1
    good = errors.count(None)
    print(f"{good} good items exactly once, {len(errors) - good} bad ones named; all files equal.")
    return 0


def _count(folder: Path) -> int:
    return len(list(folder.iterdir())) if folder.is_dir() else 0


if __name__ == "__main__":
    sys.exit(main())
