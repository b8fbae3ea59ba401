"""Runs a network's own torch module, for GPUs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from vidgist.stages.core.errors import ModelError
from vidgist.stages.core.prepared import resolve
from vidgist.stages.core.runtime import Blueprint, Network, Runner, Session


class TorchRunner(Runner):
    def __init__(self, network: Network, device: str) -> None:
        super().__init__()
        self.device = torch.device(device)
        self.held_inputs = network.held_inputs
        exact = network.precision == "float32" or self.device.type == "cpu"
        self.dtype = torch.float32 if exact else torch.float16
        self.blueprint: Blueprint = resolve(network.blueprint)(*network.arguments)
        try:
            self.blueprint.module.to(self.device, self.dtype).eval()
        except torch.OutOfMemoryError as error:
            raise _out_of_memory(self.device) from error

    def _new_session(self) -> Session:
        return _Session(self)

    def place(self, values: torch.Tensor, like: torch.Tensor) -> torch.Tensor:
        if not like.is_floating_point():
            return values.to(self.device, like.dtype)
        # An additive mask's lowest float32 would become infinite, and a padded row NaN.
        return values.to(self.device).clamp(min=torch.finfo(self.dtype).min).to(self.dtype)


class _Session:
    def __init__(self, runner: TorchRunner) -> None:
        self._runner = runner
        self._inputs: dict[str, torch.Tensor] = {}
        self._cache: list[torch.Tensor] = []

    @torch.inference_mode()
    def run(self, **inputs: NDArray[Any]) -> tuple[NDArray[Any], ...]:
        runner, blueprint = self._runner, self._runner.blueprint
        try:
            for name, values in inputs.items():
                tensor = torch.from_numpy(np.require(values, requirements=["C", "W"]))
                self._inputs[name] = runner.place(tensor, blueprint.example[name])
            batch = len(next(iter(inputs.values())))
            cache = self._cache or [
                runner.place(torch.zeros(batch, past.shape[1], 0, past.shape[3]), past)
                for past in blueprint.cache
            ]
            result = blueprint.module(*(self._inputs[name] for name in blueprint.example), *cache)
        except torch.OutOfMemoryError as error:
            raise _out_of_memory(runner.device) from error
        outputs = [result] if isinstance(result, torch.Tensor) else list(result)
        count = len(outputs) - len(cache)
        self._cache = outputs[count:]
        return tuple(
            (output.float() if output.is_floating_point() else output).cpu().numpy()
            for output in outputs[:count]
        )

    def keep(self, rows: Sequence[int] | NDArray[Any]) -> None:
        index = torch.as_tensor(rows, dtype=torch.long, device=self._runner.device)
        self._cache = [past[index] for past in self._cache]
        for name in self._runner.held_inputs:
            self._inputs[name] = self._inputs[name][index]

    def reset(self) -> None:
        self._inputs.clear()
        self._cache = []


def _out_of_memory(device: torch.device) -> ModelError:
    return ModelError(f"The device {device} ran out of memory; use a smaller model or the cpu.")
