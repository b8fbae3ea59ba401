"""Chooses where networks run."""

import os
import platform
import re
import sys
from functools import cache
from pathlib import Path

from vidgist.stages.core.errors import SettingsError


@cache
def choose_device(device: str) -> str:
    """Turn "auto" into a device, and check that a named one is there."""
    if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", device):
        raise SettingsError(f"Unknown device {device!r}: use auto, cpu, cuda, cuda:N or mps.")
    if device == "cpu" or (device == "auto" and not _may_have_gpu()):
        return "cpu"
    import torch

    present = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if torch.backends.mps.is_available():
        present.append("mps")
    if device == "auto":
        return present[0] if present else "cpu"
    chosen = "cuda:0" if device == "cuda" else device
    if chosen not in present:
        raise SettingsError(f"The device {device} is not available; use --device cpu.")
    return chosen


def thread_count() -> int:
    """The cores that this process may use, or fewer if OMP_NUM_THREADS says so."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return min(cores or 1, int(limit)) if limit.isdecimal() and int(limit) else cores or 1


def _may_have_gpu() -> bool:
    """Looks for a driver, because asking torch takes seconds."""
    if sys.platform == "darwin":
        return platform.machine() == "arm64"
    windows_driver = Path(os.environ.get("SYSTEMROOT", "/"), "System32", "nvcuda.dll")
    drivers = ["/dev/nvidiactl", "/dev/dxg", "/dev/kfd", str(windows_driver)]  # NVIDIA, WSL, ROCm
    return any(Path(driver).exists() for driver in drivers)
