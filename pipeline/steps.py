"""Runs a stage over many inputs at once: through the cache, timed, and one failure at a time."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from vidgist.cache import Cache, Entry, make_key
from vidgist.source import Source
from vidgist.stages.core.errors import ModelError, SettingsError, VidgistError

In = TypeVar("In")
Out = TypeVar("Out")


@dataclass(eq=False, slots=True)
class Item:
    """An input on its way through the stages."""

    source: Source
    error: VidgistError | None = None
    timings: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Task(Generic[In]):
    item: Item
    content: str | None
    """A digest of the stage's input, or None if there is none to file the output under."""
    load: Callable[[], In]
    size: float = 1
    """Its weight when the time of a shared call is divided."""


@dataclass(frozen=True, slots=True)
class Step(Generic[In, Out]):
    name: str
    version: object
    """Everything besides the input that the output depends on."""
    makes: type[Out]
    compute: Callable[[list[In]], Sequence[Out | VidgistError]]

    def run(self, tasks: Iterable[Task[In]], cache: Cache) -> dict[Item, Entry[Out]]:
        """The output for each item that got one. The others are given their error."""
        outputs: dict[Item, Entry[Out]] = {}
        missing: dict[str | Item, list[Task[In]]] = {}
        for task in tasks:
            if entry := cache.get(self._key(task), self.makes):
                outputs[task.item] = entry
            else:
                missing.setdefault(task.content or task.item, []).append(task)
        if not missing:
            return outputs

        firsts = [twins[0] for twins in missing.values()]
        with timed(self.name, {task.item: task.size for task in firsts}):
            made = self._compute_apart([task.load() for task in firsts])
        for twins, output in zip(missing.values(), made, strict=True):
            if isinstance(output, VidgistError):
                for task in twins:
                    task.item.error = task.item.error or output
            else:
                cache.put(self._key(twins[0]), output)
                outputs.update((task.item, output) for task in twins)
        return outputs

    def _key(self, task: Task[In]) -> str | None:
        return task.content and make_key(self.name, self.version, task.content)

    def _compute_apart(self, values: list[In]) -> list[Entry[Out] | VidgistError]:
        """All in one call, or one by one if that call fails."""
        try:
            made = self.compute(values)
            return [one if isinstance(one, VidgistError) else Entry.of(one) for one in made]
        except SettingsError:
            raise
        except ModelError as error:
            return [error] * len(values)
        except Exception as error:
            if len(values) == 1:
                return [explain(error, self.name)]
        return [self._compute_apart([value])[0] for value in values]


@contextmanager
def timed(stage: str, sizes: dict[Item, float]) -> Iterator[None]:
    started = time.perf_counter()
    try:
        yield
    finally:
        rate = (time.perf_counter() - started) / sum(sizes.values())
        for item, size in sizes.items():
            item.timings[stage] = item.timings.get(stage, 0.0) + rate * size


def debugging() -> bool:
    return bool(os.environ.get("VIDGIST_DEBUG"))


def explain(error: Exception, place: str) -> VidgistError:
    """One line for any failure. An unforeseen message is left out: it may quote the input."""
    if isinstance(error, VidgistError):
        return error
    if debugging():
        raise error
    if isinstance(error, MemoryError):
        return VidgistError(f"Memory ran out in {place}.")
    if isinstance(error, OSError) and error.strerror:
        return VidgistError(f"{error.strerror} (in {place}).")
    return VidgistError(
        f"Unexpected {type(error).__name__} in {place}; set VIDGIST_DEBUG=1 for the details."
    )
