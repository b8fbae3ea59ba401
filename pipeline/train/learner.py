"""One step of training, or one validation, shared among the processes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import reduce

from vidgist.stages.core.errors import ModelError, SettingsError
from vidgist.train.objectives.base import Encoded, Objective, Tally
from vidgist.train.optimizers import Optimizers
from vidgist.train.recipe import Training

MicroBatches = Sequence[Sequence[Encoded[Any]]]


@dataclass(frozen=True, slots=True)
class Measure:
    """Means over the predictions."""

    loss: float
    accuracy: float


class Learner:
    def __init__(
        self,
        objective: Objective[Any],
        training: Training,
        state: PartialState,
        device: torch.device,
    ) -> None:
        self.objective, self._training = objective, training
        self._state, self._device = state, device
        objective.model.to(device)
        self.optimizers = Optimizers(objective.model, objective.pretrained, training)
        if not self.optimizers.weights:
            raise SettingsError("The recipe freezes every layer, so there is nothing to train.")
        automatic = training.precision == "auto" and _has_bfloat16(device)
        self._mixed = automatic or training.precision == "bfloat16"
        if self._mixed and device.type == "cpu":  # Its fused attention is slow in 16 bits.
            objective.use_plain_attention()

    def learn(self, batches: MicroBatches, step: int, total_steps: int) -> Measure:
        self.objective.model.train()
        predictions = _predictions(batches)
        sums = torch.zeros(2, device=self._device)
        for tally in self._tallies(batches, step):
            (tally.objective / predictions).backward()  # type: ignore[no-untyped-call]
            sums += torch.stack([tally.loss.detach(), tally.correct])
        measure = self._mean(sums, predictions)
        if self._state.num_processes > 1:
            self._add_up_gradients()
        gradients = [weight.grad for weight in self.optimizers.weights if weight.grad is not None]
        _require_finite(measure.loss + float(torch.nn.utils.get_total_norm(gradients)))
        self.optimizers.step(step, total_steps)
        return measure

    @torch.no_grad()
    def measure(self, batches: MicroBatches) -> Measure:
        self.objective.model.eval()
        sums = torch.zeros(2, device=self._device)
        for tally in self._tallies(batches, 0):
            sums += torch.stack([tally.loss, tally.correct])
        measure = self._mean(sums, _predictions(batches))
        _require_finite(measure.loss)
        return measure

    def _tallies(self, batches: MicroBatches, step: int) -> Iterator[Tally]:
        state = self._state
        for number in range(state.process_index, len(batches), state.num_processes):
            # Dropout then depends neither on a restart nor on the number of processes.
            torch.manual_seed(hash((self._training.seed, step, number)))
            with torch.autocast(self._device.type, torch.bfloat16, enabled=self._mixed):
                tally = self.objective.tally([item.content for item in batches[number]])
            yield tally

    def _mean(self, sums: torch.Tensor, predictions: int) -> Measure:
        return Measure(*(reduce(sums, "sum") / predictions).tolist())

    def _add_up_gradients(self) -> None:
        """Once a step, since the processes may have had different numbers of micro-batches."""
        weights = self.optimizers.weights
        own = [torch.zeros_like(each) if each.grad is None else each.grad for each in weights]
        summed = reduce(torch.cat([gradient.flatten() for gradient in own]), "sum")
        for weight, gradient in zip(
            weights, summed.split([w.numel() for w in weights]), strict=True
        ):
            weight.grad = gradient.view_as(weight)


def _require_finite(value: float) -> None:
    if not math.isfinite(value):
        raise ModelError("Training diverged: lower the learning rates, or set clip.")


def _predictions(batches: MicroBatches) -> int:
    return sum(item.target_length for batch in batches for item in batch)


def _has_bfloat16(device: torch.device) -> bool:
    """In hardware: emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())
