"""Runs a generator on another thread, so that decoding media overlaps with recognition."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

Item = TypeVar("Item")


class ReadAhead(Generic[Item]):
    """Starts at once and stays at most `depth` items ahead. No item may be None."""

    def __init__(self, items: Iterator[Item], depth: int) -> None:
        self._items = items
        self._thread = ThreadPoolExecutor(1)
        self._coming = deque(self._thread.submit(self._next) for _ in range(depth))

    def __iter__(self) -> Iterator[Item]:
        while (item := self._coming.popleft().result()) is not None:
            self._coming.append(self._thread.submit(self._next))
            yield item

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _next(self) -> Item | None:
        return next(self._items, None)
