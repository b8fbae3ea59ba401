"""Finds the files in folders and globs, and names them."""

import glob
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from vidgist.stages.ingest import MEDIA_SUFFIXES
from vidgist.stages.ingest.files import CAPTION_SUFFIXES

# Any other file is tried, and is named as a failure if it cannot be read.
_NO_SPEECH = re.compile(
    r"(?i)(\.(jpe?g|png|gif|webp|heic|bmp|tiff?|svg|ico|nfo|description|ytdl|part|toml|ini|db|lnk"
    r"|info\.json|live_chat\.json)|^~\$.*)$"
)
_LANGUAGE_TAG = re.compile(r"\.([a-z]{2,3}([-_]\w+)?|[Ee]nglish)$")


def holds_no_speech(path: Path) -> bool:
    return bool(_NO_SPEECH.search(path.name))


def is_pattern(location: str) -> bool:
    """A name such as "talk [1080p].mp4" is a file first."""
    return glob.escape(location) != location and not os.path.lexists(location)


def matching(pattern: str) -> list[Path]:
    found = glob.glob(pattern, recursive=True)  # noqa: PTH207 (Path.glob refuses absolute ones)
    paths = sorted((Path(os.path.abspath(path)) for path in found), key=_natural)  # noqa: PTH100
    # `**` matches folders as well as everything in them.
    return [path for path in paths if "**" not in pattern or not path.is_dir()]


def walk(folder: Path, skip: Callable[[Path], bool], visited: set[str]) -> Iterator[Path]:
    """Files in natural order, hidden ones aside. An unreadable folder is itself yielded."""
    if (real := os.path.realpath(folder)) in visited:
        return
    visited.add(real)
    try:
        names = sorted(os.listdir(folder), key=_natural)  # noqa: PTH208 (paths take more memory)
    except OSError:
        yield folder
        return
    media = media_stems(folder / name for name in names)
    for name in names:
        path = folder / name
        if name.startswith(".") or name == "__MACOSX" or skip(path):
            continue
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
            yield from walk(path, skip, visited)
        elif not belongs_to_media(path, media):
            yield path


def media_stems(paths: Iterable[Path]) -> set[str]:
    media = (path for path in paths if path.suffix.lower() in MEDIA_SUFFIXES)
    return {str(stem) for path in media for stem in (path, path.with_suffix(""))}


def belongs_to_media(path: Path, stems: set[str]) -> bool:
    """Captions beside a recording are part of that input, not another one."""
    if path.suffix.lower() not in CAPTION_SUFFIXES:
        return False
    stem = str(path.with_suffix(""))
    return stem in stems or _LANGUAGE_TAG.sub("", stem) in stems


def shortest_names(paths: Iterable[Path]) -> dict[Path, str]:
    """Each path's last part, with as many folders before it as tell it from the others."""
    names: dict[Path, str] = {}
    unnamed, depth = set(paths), 1
    while unnamed:
        tails = {path: "/".join(path.parts[-depth:]) for path in unnamed}
        counts = Counter(tails.values())
        names |= {path: tail for path, tail in tails.items() if counts[tail] == 1}
        unnamed, depth = unnamed - names.keys(), depth + 1
    return names


def _natural(name: str | Path) -> str:
    """Puts "part 2" before "part 10"."""
    padded = re.sub(r"\d+", lambda number: number[0].zfill(12), str(name).casefold())
    return f"{padded}\0{name}"
