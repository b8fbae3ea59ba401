"""Separate optimizers and warm-ups for the pretrained encoder and for the new layers."""

from typing import Any

import torch
from torch import nn

from vidgist.train.recipe import Optimizer, Training

_NARROWEST_MATRIX = 32


def learning_rate(settings: Optimizer, training: Training, step: int, total: int) -> float:
    """For `step`, which counts from 1."""
    warmup = max(settings.warmup, 1)
    if training.schedule == "noam":
        return float(settings.rate * min(step**-0.5, step * warmup**-1.5))
    return settings.rate * min(step / warmup, 1, (total + 1 - step) / (training.decay * total))


class Optimizers:
    def __init__(self, model: nn.Module, pretrained: nn.Module, training: Training) -> None:
        self._training = training
        self.weights = [weight for weight in model.parameters() if weight.requires_grad]
        old = set(pretrained.parameters())
        matrices = _hidden_matrices(model)
        self._parts: list[tuple[Optimizer, torch.optim.Optimizer]] = []
        for settings, is_old in ((training.encoder, True), (training.head, False)):
            own = [weight for weight in self.weights if (weight in old) == is_old]
            by_muon = matrices if settings.kind == "muon" else set()
            if chosen := [weight for weight in own if weight in by_muon]:
                muon = torch.optim.Muon(
                    chosen, weight_decay=settings.weight_decay, adjust_lr_fn="match_rms_adamw"
                )
                self._parts.append((settings, muon))
            if rest := [weight for weight in own if weight not in by_muon]:
                groups: list[dict[str, Any]] = [
                    {"params": [weight for weight in rest if weight.dim() > 1]},
                    {"params": [weight for weight in rest if weight.dim() <= 1], "weight_decay": 0},
                ]
                adam = torch.optim.AdamW(
                    groups, eps=1e-9, weight_decay=settings.weight_decay, fused=True
                )
                self._parts.append((settings, adam))

    def step(self, step: int, total: int) -> None:
        if self._training.clip:
            nn.utils.clip_grad_norm_(self.weights, self._training.clip)
        for settings, optimizer in self._parts:
            for group in optimizer.param_groups:
                group["lr"] = learning_rate(settings, self._training, step, total)
            optimizer.step()
            optimizer.zero_grad()

    def state(self) -> list[dict[str, Any]]:
        return [optimizer.state_dict() for _, optimizer in self._parts]

    def restore(self, states: list[dict[str, Any]]) -> None:
        for (_, optimizer), state in zip(self._parts, states, strict=True):
            optimizer.load_state_dict(state)


def _hidden_matrices(model: nn.Module) -> set[torch.Tensor]:
    """Muon suits these, and neither embeddings nor output layers."""
    return {
        module.weight
        for name, module in model.named_modules()
        if isinstance(module, nn.Linear)
        and min(module.weight.shape) >= _NARROWEST_MATRIX
        and name.rpartition(".")[2] not in ("words", "lm_head")
    }
