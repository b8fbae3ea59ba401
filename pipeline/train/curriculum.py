"""The order of the examples. It follows from the recipe alone, so any step can be found again."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from vidgist.train.examples import Rows
from vidgist.train.recipe import Phase, Training


@dataclass(frozen=True, slots=True)
class Leg:
    """A stretch of training that ends in a validation on every corpus."""

    name: str
    corpus: int | None
    """Whose validation loss can end it early; None for a mix of all."""
    picks: Rows
    """(examples, 2): a corpus, and a row in it."""
    first_step: int
    steps: int

    @property
    def last_step(self) -> int:
        return self.first_step + self.steps


def plan(phases: Sequence[Phase], sizes: Sequence[int], training: Training) -> list[Leg]:
    picks = [_picks(number, phase, sizes, training) for number, phase in enumerate(phases)]
    parts: list[tuple[str, int | None, Rows]]
    if training.order == "shuffled":
        mixed = np.random.default_rng(training.seed).permutation(np.concatenate(picks))
        parts = [("shuffled", None, mixed)]
    elif training.order == "repeated":
        turns = [math.ceil(size / training.batch) * training.batch for size in sizes]
        epochs = [
            np.split(own, range(turn, len(own), turn))
            for own, turn in zip(picks, turns, strict=True)
        ]
        parts = [
            (phases[number].name, number, epoch)
            for one_round in zip_longest(*epochs)
            for number, epoch in enumerate(one_round)
            if epoch is not None
        ]
    else:
        parts = [(phases[number].name, number, own) for number, own in enumerate(picks)]
    legs: list[Leg] = []
    for name, corpus, own in parts:
        steps = math.ceil(len(own) / training.batch)
        legs.append(Leg(name, corpus, own, legs[-1].last_step if legs else 0, steps))
    return legs


def _picks(number: int, phase: Phase, sizes: Sequence[int], training: Training) -> Rows:
    if phase.steps:
        total = phase.steps * training.batch
    else:
        total = math.ceil((phase.epochs or 1) * sizes[number] / (1 - phase.replay))
    random = np.random.default_rng([training.seed, number])
    corpora = np.full(total, number)
    if phase.replay:
        replayed = random.permutation(total)[: round(total * phase.replay)]
        corpora[replayed] = random.integers(number, size=len(replayed))
    rows = np.zeros(total, np.int64)
    for corpus in np.unique(corpora):
        places = np.flatnonzero(corpora == corpus)
        epochs = [random.permutation(sizes[corpus]) for _ in places[:: sizes[corpus]]]
        rows[places] = np.concatenate(epochs)[: len(places)]
    return np.stack([corpora, rows], axis=1)
