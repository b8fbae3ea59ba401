"""Where vidgist keeps what it computes."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path:
    """A folder in the cache, which only its owner can read: transcripts there hold names."""
    root = Path(os.environ.get("VIDGIST_CACHE_DIR") or user_cache_path("vidgist"))
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = root / name
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder
