"""Made-up transcripts and a clean cache, for the batch benchmarks."""

import json
import os
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from vidgist.stages.core.folders import cache_folder

_WHO = ["We", "You", "They", "Daniel and I", "The students", "Most people"]
_DO = ["clean", "measure", "paint", "repair", "check", "move", "label", "count"]
_WHAT = ["boards", "jars", "wheels", "pipes", "boxes", "lamps", "chairs", "valves"]
_WHEN = ["before lunch", "every morning", "after the rain", "twice a year", "with great care"]


def sentences(number: int, count: int) -> list[str]:
    """No two numbers give the same text, so no cache can stand in for the work."""
    choose = random.Random(number).choice
    return [
        f"{choose(_WHO)} {choose(_DO)} {number + 2 + n} {choose(_WHAT)} {choose(_WHEN)}."
        for n in range(count)
    ]


def batch_command(inputs: list[str], out: Path, *options: str) -> list[str]:
    vidgist = [sys.executable, "-m", "vidgist", "batch"]
    return [*vidgist, *inputs, "--out", str(out), "--summarizer", "textrank", *options]


def with_empty_cache(folder: Path) -> dict[str, str]:
    """An environment with no cached results, but with the prepared models."""
    folder.mkdir()
    (folder / "models").symlink_to(cache_folder("models"), target_is_directory=True)
    return {**os.environ, "VIDGIST_CACHE_DIR": str(folder)}


def results(out: Path) -> Iterator[dict[str, Any]]:
    with (out / "results.jsonl").open("rb") as lines:
        yield from map(json.loads, lines)
