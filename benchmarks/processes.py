"""Times a whole process, and finds its peak memory."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float
    gigabytes: float
    """The peak of the largest process, where there are several."""


def timed(*arguments: object) -> Run:
    """Runs Python with these arguments."""
    command = [sys.executable, *map(str, arguments)]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit(f"This failed: {' '.join(command)}")
    return Run(output, seconds, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024))


def vidgist(*arguments: object) -> Run:
    return timed("-m", "vidgist", *arguments, "--no-cache", "--device", "cpu")
