"""Private folders for downloads, which do not outlive their use."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from vidgist.stages.core.folders import cache_folder

_JUST_MADE = 60.0


@contextmanager
def scratch_folder() -> Iterator[Path]:
    root = cache_folder("downloads")
    _remove_abandoned(root)
    folder = Path(tempfile.mkdtemp(dir=root))
    try:
        with FileLock(folder / "lock"):
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _remove_abandoned(root: Path) -> None:
    """A killed process cannot clean up, but it does let go of its lock."""
    for folder in root.iterdir():
        with suppress(OSError):  # in use, or removed meanwhile
            if folder.is_dir() and time.time() - folder.stat().st_mtime > _JUST_MADE:
                with FileLock(folder / "lock", timeout=0):
                    shutil.rmtree(folder)
