"""Keeps a large model from counting twice against the process's memory."""

import ctypes
import mmap
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from vidgist.stages.core.folders import cache_folder

_RELEASE_SECONDS = 0.1


def warm_up(first_run: Callable[[], object]) -> None:
    """A first run makes the runtime copy every weight. The file is let go as it is read."""
    with ThreadPoolExecutor(1) as pool:
        warming = pool.submit(first_run)
        while wait([warming], _RELEASE_SECONDS).not_done:
            _release_file_pages()
        warming.result()
    _release_file_pages()


def _release_file_pages() -> None:
    """On Linux, let go of the pages read so far from the prepared models' files.

    OpenVINO maps a model's weights and, on first use, copies them into its own layout. A released
    page that is needed after all is simply read again.
    """
    maps = Path("/proc/self/maps")
    if not maps.exists():
        return
    folder = f"{cache_folder('models').resolve()}/"
    for line in maps.read_text("utf-8", "surrogateescape").splitlines():
        span, permissions, *_, name = line.split(maxsplit=5)
        if "w" not in permissions and name.startswith(folder):
            start, end = (int(address, 16) for address in span.split("-"))
            advise = ctypes.CDLL(None).madvise
            advise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), mmap.MADV_DONTNEED)
