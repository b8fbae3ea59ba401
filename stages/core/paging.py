"""Keeps a large model from counting twice against the process's memory."""

import ctypes
import mmap
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import TypeVar

from vidgist.stages.core.folders import cache_folder

T = TypeVar("T")

_RELEASE_SECONDS = 0.1
_PAGE_OUT = 21
"""Linux's MADV_PAGEOUT, which keeps pages that were written to."""


def warm_up(first_run: Callable[[], object]) -> None:
    """A first run makes the runtime copy every weight out of the prepared model's file."""
    releasing(first_run, [cache_folder("models")])


def releasing(work: Callable[[], T], paths: Iterable[Path]) -> T:
    """Do work that reads through mapped files in `paths`, letting go of them as it goes."""
    names = tuple(str(path.resolve()) for path in paths)
    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        while wait([working], _RELEASE_SECONDS).not_done:
            _release_pages(names)
    _release_pages(names)
    return working.result()


def _release_pages(names: tuple[str, ...]) -> None:
    """Only on Linux. A released page that is needed after all is simply read again."""
    maps = Path("/proc/self/maps")
    if not maps.exists():
        return
    for line in maps.read_text("utf-8", "surrogateescape").splitlines():
        span, permissions, *_, name = line.split(maxsplit=5)
        if name.startswith(names):
            start, end = (int(address, 16) for address in span.split("-"))
            advice = _PAGE_OUT if "w" in permissions else mmap.MADV_DONTNEED
            ctypes.CDLL(None).madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), advice)
