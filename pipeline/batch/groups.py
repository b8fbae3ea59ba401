"""The items still to do, kept on disk and dealt out in groups that fill a model's batches."""

import math
import os
import pickle
import tempfile
from collections import deque
from contextlib import suppress
from dataclasses import replace

from vidgist.batch.work import Pending
from vidgist.source import Source
from vidgist.stages.core.folders import cache_folder
from vidgist.stages.core.transcript import Seconds
from vidgist.stages.ingest import MEDIA_SUFFIXES

Group = list[Pending]

_FEWEST, _MOST = 8, 128
_TARGET_SECONDS = 20.0
"""Roughly the work that a kill loses, unless the fewest items take longer."""
_TEXT_BYTES, _MEDIA_BYTES, _DOWNLOADS = 1 << 20, 64 << 20, 4
"""Any one of these fills a group."""
_MOST_LOSSES = 3


class Groups:
    """Add everything first, then take."""

    def __init__(self) -> None:
        # Nameless, so the raw text in it is gone even after a kill.
        self._spool = tempfile.TemporaryFile(dir=cache_folder("downloads"))  # noqa: SIM115
        self._read_to = 0
        self._spooled = 0
        self._ready: deque[Group] = deque()
        self._size = _FEWEST
        self.added = 0
        self.has_recordings = False

    def close(self) -> None:
        self._spool.close()

    def add(self, pending: Pending) -> None:
        pickle.dump(pending, self._spool)
        self._spooled += 1
        self.added += 1
        self.has_recordings |= bool(pending.source.url) or _is_media(pending.source)

    def peek(self, workers: int) -> Group:
        """The next group, which is empty at the end."""
        if not self._ready and self._spooled:
            self._ready.append(self._read(min(self._size, math.ceil(self.added / workers))))
        return self._ready[0] if self._ready else []

    def take(self, workers: int) -> Group:
        return self._ready.popleft() if self.peek(workers) else []

    def put_back(self, group: Group) -> None:
        if group:
            self._ready.appendleft(group)

    def lose(self, group: Group) -> None:
        """Retry singly: it may have been one of these that took the machine down."""
        for pending in reversed(group):
            source = pending.source
            if pending.losses >= _MOST_LOSSES:
                source = replace(source, problem="Each worker that took this input was lost.")
            self.put_back([replace(pending, source=source, losses=pending.losses + 1)])

    def adapt(self, items: int, seconds: Seconds) -> None:
        fitting = int(_TARGET_SECONDS * items / max(seconds, 0.001))
        self._size = max(_FEWEST, min(fitting, 2 * self._size, _MOST))

    def _read(self, size: int) -> Group:
        self._spool.seek(self._read_to)
        group: Group = []
        load = 0.0
        while self._spooled and len(group) < size and load < 1:
            group.append(pickle.load(self._spool))
            self._spooled -= 1
            load += _share_of_group(group[-1].source)
        self._read_to = self._spool.tell()
        return group


def _is_media(source: Source) -> bool:
    path = source.captions or source.location or ""
    return "." + path.rpartition(".")[2].lower() in MEDIA_SUFFIXES


def _share_of_group(source: Source) -> float:
    if source.url:
        return 1 / _DOWNLOADS
    if path := source.captions or source.location:
        with suppress(OSError, ValueError):
            return os.stat(path).st_size / (_MEDIA_BYTES if _is_media(source) else _TEXT_BYTES)  # noqa: PTH116
    return len(source.text or "") / _TEXT_BYTES
