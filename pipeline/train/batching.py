"""Groups examples of like length, so that little of a batch is padding."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeVar

from vidgist.train.curriculum import Leg
from vidgist.train.recipe import Training

_POOL = 4096
"""Examples that are sorted together."""
_TOKENS_A_ROW = 512
"""A micro-batch of longer examples holds fewer of them."""


class Sized(Protocol):
    @property
    def source_length(self) -> int: ...

    @property
    def target_length(self) -> int: ...


Item = TypeVar("Item", bound=Sized)


def steps(
    leg: Leg, done: int, training: Training, fetch: Callable[[int, int, random.Random], Item]
) -> Iterator[list[list[Item]]]:
    """Each step's micro-batches, after the leg's first `done` steps."""
    steps_a_pool = max(_POOL // training.batch, 1)
    pool_size = steps_a_pool * training.batch
    first_pool, skip = divmod(done, steps_a_pool)
    for start in range(first_pool * pool_size, len(leg.picks), pool_size):
        chance = random.Random(f"{training.seed} {leg.first_step} {start}")
        picks = leg.picks[start : start + pool_size].tolist()
        runs = alike([fetch(corpus, row, chance) for corpus, row in picks], _run_size(training))
        short = [runs.pop()] if len(runs[-1]) < len(runs[0]) else []
        chance.shuffle(runs)
        runs += short
        runs_a_step = training.batch // _run_size(training)
        for at in range(skip * runs_a_step, len(runs), runs_a_step):
            yield [part for run in runs[at : at + runs_a_step] for part in fitting(run, training)]
        skip = 0


def alike(items: Sequence[Item], size: int) -> list[list[Item]]:
    """Runs of `size`, sorted by the source's length and, within a band of those, the target's."""
    by_source = sorted(items, key=lambda item: item.source_length)
    band = size * max(round(math.sqrt(len(items) / size / 2)), 1)
    ordered = [
        item
        for start in range(0, len(items), band)
        for item in sorted(by_source[start : start + band], key=lambda item: item.target_length)
    ]
    return [ordered[start : start + size] for start in range(0, len(ordered), size)]


def fitting(run: list[Item], training: Training) -> Iterator[list[Item]]:
    """The run, in parts that take bounded memory and are mostly not padding."""
    part: list[Item] = []
    for item in sorted(run, key=lambda item: item.source_length):
        padded = (len(part) + 1) * item.source_length
        waste = padded - item.source_length - sum(each.source_length for each in part)
        if part and (padded > training.micro_batch * _TOKENS_A_ROW or waste > 2 * _TOKENS_A_ROW):
            yield part
            part = []
        part.append(item)
    yield part


def _run_size(training: Training) -> int:
    """The largest micro-batch that divides the batch."""
    return max(size for size in range(1, training.micro_batch + 1) if training.batch % size == 0)
