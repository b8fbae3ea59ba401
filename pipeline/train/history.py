"""What a run has measured so far, and what it has decided."""

import math
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict


class Step(NamedTuple):
    number: int
    loss: float
    accuracy: float


class Validation(BaseModel):
    step: int
    phase: str
    ends_phase: bool
    loss: dict[str, float]
    """By corpus."""
    accuracy: dict[str, float]


class History(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="constants")

    position: int = 0
    """The last planned step that is done or passed over."""
    examples: int = 0
    seconds: float = 0.0
    steps: list[Step] = []
    validations: list[Validation] = []
    stopped: list[str] = []
    """Phases that ended early."""
    kept_step: int = 0
    kept_loss: float = math.inf

    def validations_since_best(self, phase: str, corpus: str) -> int:
        losses = [each.loss[corpus] for each in self.validations if each.phase == phase]
        return len(losses) - 1 - losses.index(min(losses))
