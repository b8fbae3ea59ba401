"""Cleaned examples on disk, read one at a time, so that a corpus need not fit in memory."""

import hashlib
import json
import mmap
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Example:
    sentences: list[str]
    summary: list[str]
    documents: list[int]
    """For a group of documents, how many of the sentences each has."""

    def write(self, file: BinaryIO) -> None:
        file.write(json.dumps([self.sentences, self.summary, self.documents]).encode() + b"\n")


class Examples:
    def __init__(self, content: mmap.mmap, starts: Rows) -> None:
        self._content, self._starts = content, starts

    @classmethod
    def open(cls, path: Path) -> Self:
        with path.open("rb") as file:
            ends = np.fromiter(map(len, file), np.int64).cumsum()
            content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return cls(content, np.concatenate([[0], ends[:-1]]))

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, row: int) -> Example:
        start = int(self._starts[row])
        return Example(*json.loads(self._content[start : self._content.find(b"\n", start)]))

    def digest(self) -> str:
        digest = hashlib.sha256(self._content)
        digest.update(self._starts.tobytes())
        return digest.hexdigest()

    def only(self, rows: Rows) -> Self:
        return type(self)(self._content, self._starts[rows])

    def sample(self, count: int) -> Iterable[Example]:
        """At most `count`, evenly spread."""
        rows = np.linspace(0, len(self) - 1, min(count, len(self))).round().astype(int)
        return (self[row] for row in rows)
