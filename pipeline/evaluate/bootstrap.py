"""Percentile bootstrap intervals."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

RESAMPLES = 1000


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value and its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, value: float, resampled: Floats) -> "Estimate":
        low, high = np.percentile(resampled, [2.5, 97.5])
        return cls(float(value), float(low), float(high))

    def __format__(self, spec: str) -> str:
        spec = spec or ".2f"
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"


def resampled_sums(rows: Floats) -> Floats:
    """The column sums of each resample. Tables of one length get the same draws, so they pair."""
    generator, count = np.random.default_rng(0), len(rows)
    draws = (generator.integers(count, size=count) for _ in range(RESAMPLES))
    return np.array([np.bincount(draw, minlength=count) @ rows for draw in draws])
