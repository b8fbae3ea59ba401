"""Keeps a large model from counting twice against the process's memory."""

import ctypes
import mmap
from pathlib import Path


def release_file_pages(folder: Path) -> None:
    """On Linux, let go of the pages read so far from files in `folder` that are mapped read-only.

    OpenVINO maps a model's weights and, on first use, copies them into its own layout. A released
    page that is needed after all is simply read again.
    """
    maps = Path("/proc/self/maps")
    if not maps.exists():
        return
    for line in maps.read_text("utf-8", "surrogateescape").splitlines():
        span, permissions, *_, name = line.split(maxsplit=5)
        if "w" not in permissions and Path(name).parent == folder:
            start, end = (int(address, 16) for address in span.split("-"))
            advise = ctypes.CDLL(None).madvise
            advise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), mmap.MADV_DONTNEED)
