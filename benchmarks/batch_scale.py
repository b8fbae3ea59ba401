"""Time and memory of a batch and of one ten times its size, and the time to run one again.

python benchmarks/batch_scale.py --items 5000
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from batch_support import batch_command, results, sentences, with_empty_cache


def measure(command: list[str], environment: dict[str, str]) -> tuple[float, float, float]:
    """Seconds, and the peak resident MB of the job with its workers and of the job alone."""
    started = time.monotonic()
    total = alone = 0
    job = psutil.Popen(command, env=environment, stderr=subprocess.DEVNULL)
    while job.poll() is None:
        with suppress(psutil.NoSuchProcess):
            sizes = [process.memory_info().rss for process in (job, *job.children())]
            total, alone = max(total, sum(sizes)), max(alone, sizes[0])
        time.sleep(0.1)
    if job.returncode:
        sys.exit(f"The batch ended with status {job.returncode}.")
    return time.monotonic() - started, total / 1e6, alone / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=5000, help="in the smaller batch")
    parser.add_argument("--sentences", type=int, default=1, help="in each transcript")
    parser.add_argument("--workers", default="2")
    parser.add_argument("--small-only", action="store_true")
    arguments = parser.parse_args()

    figures = []
    with tempfile.TemporaryDirectory() as scratch:
        for count in (arguments.items, 10 * arguments.items)[: 2 - arguments.small_only]:
            table, out = Path(scratch, f"{count}.jsonl"), Path(scratch, f"out{count}")
            with table.open("w") as file:
                for number in range(count):
                    text = " ".join(sentences(number, arguments.sentences))
                    print(json.dumps({"id": number, "text": text}), file=file)
            command = batch_command([str(table)], out, "--workers", arguments.workers)
            environment = with_empty_cache(Path(scratch, f"cache{count}"))
            seconds, memory, own = measure(command, environment)
            if [line["id"] for line in results(out)] != list(map(str, range(count))):
                sys.exit("The results are incomplete or out of order.")
            again, _, _ = measure(command, environment)
            figures.append((seconds, memory))
            print(
                f"{count} transcripts: {seconds:.1f} s, {memory:.0f} MB ({own:.0f} MB without the "
                f"workers); again: {again:.1f} s",
                flush=True,
            )
        # Before the files are removed, which can take minutes.
        if not arguments.small_only:
            (seconds, memory), (more_seconds, more_memory) = figures
            print(f"Ten times the items: {more_seconds / seconds:.1f} times the time, ", end="")
            print(f"{more_memory / memory - 1:+.0%} memory", flush=True)


if __name__ == "__main__":
    main()
