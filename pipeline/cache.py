"""What each stage made of an input, filed under the input's content, the settings and the code.

Entries hold transcripts from before anonymization, so only their owner can read them.
"""

import gzip
import hashlib
import math
import shutil
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from vidgist.files import replacing
from vidgist.stages.core.folders import cache_folder

T = TypeVar("T")


class Entry(Generic[T]):
    """A value as JSON. It is parsed on first use, so a chain of hits parses only its last."""

    def __init__(self, kind: type[T], data: bytes) -> None:
        self._kind: Any = kind
        self.data = data

    @classmethod
    def of(cls, value: T) -> "Entry[T]":
        kind: Any = type(value)
        entry = cls(kind, _adapter(kind).dump_json(value))
        entry.value = value
        return entry

    @cached_property
    def value(self) -> T:
        value: T = _adapter(self._kind).validate_json(self.data)
        return value

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


@dataclass(frozen=True, slots=True)
class Cache:
    """A damaged entry is a miss, and a full or read-only disk only means nothing is kept."""

    enabled: bool = True

    def get(self, key: str | None, kind: type[T], max_age: float = math.inf) -> Entry[T] | None:
        if not self.enabled or key is None:
            return None
        try:
            path = _path(key)
            if time.time() - path.stat().st_mtime > max_age:
                return None
            data = gzip.decompress(path.read_bytes())
        except (OSError, EOFError, zlib.error):
            return None
        return Entry(kind, data) if data else None

    def put(self, key: str | None, entry: Entry[T]) -> None:
        if not self.enabled or key is None:
            return
        with suppress(OSError):
            path = _path(key)
            path.parent.mkdir(mode=0o700, exist_ok=True)
            with replacing(path, private=True, durable=False) as file:
                file.write(gzip.compress(entry.data, compresslevel=1))


def make_key(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:40]


def file_state(path: Path) -> tuple[str, int, int, int]:
    # The change time catches an edit that restores the modification time.
    status = path.stat()
    return str(path.absolute()), status.st_size, status.st_mtime_ns, status.st_ctime_ns


@cache
def code_version(package: str) -> str:
    """A hash of the code and the weights in one of vidgist's packages or modules."""
    spec = find_spec(f"vidgist.{package}")
    assert spec and spec.origin
    digest = hashlib.sha256(Path(spec.origin).read_bytes())
    for folder in spec.submodule_search_locations or ():
        for path in sorted(Path(folder).rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts[-2:]:
                digest.update(path.read_bytes())
    return digest.hexdigest()


def model_version(name: str | None) -> object:
    """A hub model is downloaded once and never updated, so only a folder can change."""
    if name is None or not (folder := Path(name).expanduser().resolve()).is_dir():
        return name
    files = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    return [file_state(path)[:3] for path in files]


def usage(part: str) -> tuple[Path, int]:
    """One of the cache's folders, and its size in bytes."""
    folder = cache_folder(part)
    return folder, sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def clear(part: str) -> None:
    for path in cache_folder(part).iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def _path(key: str) -> Path:
    return cache_folder("results") / key[:2] / f"{key[2:]}.json.gz"


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
