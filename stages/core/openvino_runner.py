"""Runs an exported network on the processor."""

import os
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vidgist.stages.core.devices import thread_count
from vidgist.stages.core.errors import ModelError
from vidgist.stages.core.prepared import NO_TELEMETRY, resolve
from vidgist.stages.core.runtime import Network, Runner, Session

MODEL_FILE = "model.xml"
CACHE_ROWS = "beam_idx"
"""The input that picks rows of the cache."""


@cache
def import_openvino() -> Any:
    """OpenVINO with its usage reports off and its converter, which is slow to load, deferred."""
    os.environ.update(NO_TELEMETRY)
    if "openvino" in sys.modules:
        return sys.modules["openvino"]
    converter = "openvino.tools.ovc"
    sys.modules[converter] = None  # type: ignore[assignment]
    try:
        import openvino
    finally:
        del sys.modules[converter]
    openvino.convert_model = lambda *args, **kwargs: resolve(f"{converter}:convert_model")(
        *args, **kwargs
    )
    return openvino


@cache
def _core() -> Any:
    return import_openvino().Core()


def has_bfloat16() -> bool:
    return "BF16" in _core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")


class OpenVinoRunner(Runner):
    def __init__(self, network: Network, folder: Path) -> None:
        super().__init__()
        reduced = network.precision != "float32" and has_bfloat16()
        options: dict[str, Any] = {
            "PERFORMANCE_HINT": "LATENCY",
            "INFERENCE_PRECISION_HINT": "bf16" if reduced else "f32",
            "ENABLE_CPU_PINNING": False,
        }
        if "OMP_NUM_THREADS" in os.environ:
            options["INFERENCE_NUM_THREADS"] = thread_count()
        if network.precision == "float32":
            options["KV_CACHE_PRECISION"] = "f32"
        options.update(network.openvino_options)
        try:
            self.compiled = _core().compile_model(folder / MODEL_FILE, "CPU", options)
        except RuntimeError as error:
            raise ModelError(
                f"A prepared model cannot be loaded; delete {folder} to have it made again."
            ) from error

    def _new_session(self) -> Session:
        return _Session(self.compiled)


class _Session:
    def __init__(self, compiled: Any) -> None:
        self._request = compiled.create_infer_request()
        self._types = {port.any_name: port.element_type.to_dtype() for port in compiled.inputs}
        self._output_count = len(compiled.outputs)
        self._rows: NDArray[np.int32] | None = None
        # The request reads these arrays in place, so they must outlive the call.
        self._inputs: dict[str, NDArray[Any]] = {}

    def run(self, **inputs: NDArray[Any]) -> tuple[NDArray[Any], ...]:
        if CACHE_ROWS in self._types:
            batch = len(next(iter(inputs.values())))
            inputs[CACHE_ROWS] = np.arange(batch) if self._rows is None else self._rows
            self._rows = None
        tensor = import_openvino().Tensor
        for name, values in inputs.items():
            self._inputs[name] = np.require(values, self._types[name], ["C", "W"])
            self._request.set_tensor(name, tensor(self._inputs[name], shared_memory=True))
        self._request.infer(share_outputs=True)
        outputs = map(self._request.get_output_tensor, range(self._output_count))
        return tuple(output.data.copy() for output in outputs)

    def keep(self, rows: Sequence[int] | NDArray[Any]) -> None:
        chosen = np.asarray(rows, np.int32)
        self._rows = chosen if self._rows is None else self._rows[chosen]

    def reset(self) -> None:
        self._request.reset_state()
        self._rows = None
