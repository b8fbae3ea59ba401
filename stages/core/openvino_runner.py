"""Runs an exported network on the processor."""

import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vidgist.stages.core.devices import thread_count
from vidgist.stages.core.errors import ModelError
from vidgist.stages.core.folders import cache_folder
from vidgist.stages.core.prepared import NO_TELEMETRY, resolve
from vidgist.stages.core.runtime import Network, Runner, Session

MODEL_FILE = "model.xml"
CACHE_ROWS = "beam_idx"
"""The input that picks rows of the cache."""
_PROCESSOR = ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")

_importing = Lock()


@cache
def import_openvino() -> Any:
    """OpenVINO with its usage reports off and its converter, which is slow to load, deferred."""
    os.environ.update(NO_TELEMETRY)
    if cap := os.environ.get("ONEDNN_MAX_CPU_ISA"):
        # Otherwise OpenVINO would choose bfloat16 and find its kernels switched off.
        os.environ.setdefault("OV_CPU_MAX_ISA", cap)
    with _importing:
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
    def __init__(self, network: Network, file: Path, *, keep_compiled: bool = False) -> None:
        super().__init__()
        self._held_inputs = network.held_inputs
        reduced = network.precision != "float32" and has_bfloat16()
        options: dict[str, Any] = {
            "PERFORMANCE_HINT": "LATENCY",
            "INFERENCE_PRECISION_HINT": "bf16" if reduced else "f32",
            "ENABLE_CPU_PINNING": False,
        }
        if network.precision == "float32":
            options["KV_CACHE_PRECISION"] = "f32"
        options.update(network.openvino_options)
        kept = file.with_name(_compiled_name(options)) if keep_compiled else None
        if "OMP_NUM_THREADS" in os.environ:
            options.setdefault("INFERENCE_NUM_THREADS", thread_count())
        try:
            self.compiled = _compile(file, options, kept)
        except RuntimeError as error:
            cause = str(error).strip().rpartition("\n")[2]
            raise ModelError(f"The model in {file.parent} cannot be loaded: {cause}") from error

    def _new_session(self) -> Session:
        return _Session(self.compiled, self._held_inputs)


def _compiled_name(options: dict[str, Any]) -> str:
    """OpenVINO's own key leaves out the options and the instruction set."""
    processor = [_core().get_property("CPU", name) for name in _PROCESSOR]
    identity = processor, os.environ.get("OV_CPU_MAX_ISA"), options
    return f"{_compiled_prefix()}{hashlib.sha256(repr(identity).encode()).hexdigest()[:16]}"


def _compiled_prefix() -> str:
    return f"compiled-{import_openvino().__version__.partition('-')[0]}-"


def _compile(file: Path, options: dict[str, Any], kept: Path | None) -> Any:
    """The compiled model is saved in `kept`, whole or not at all, and loads much faster there."""
    if kept and kept.is_dir():
        return _core().compile_model(file, "CPU", {**options, "CACHE_DIR": str(kept)})
    if not kept or not os.access(kept.parent, os.W_OK):
        return _core().compile_model(file, "CPU", options)
    # Drafts that a kill leaves there are swept up when a model is next prepared.
    with tempfile.TemporaryDirectory(prefix="draft-", dir=cache_folder("models")) as scratch:
        draft = Path(scratch, kept.name)
        compiled = _core().compile_model(file, "CPU", {**options, "CACHE_DIR": str(draft)})
        with suppress(OSError):  # Another process was first.
            draft.rename(kept)
    for other in kept.parent.glob("compiled-*"):
        if not other.name.startswith(_compiled_prefix()):
            shutil.rmtree(other, ignore_errors=True)
    return compiled


class _Session:
    def __init__(self, compiled: Any, held_inputs: Sequence[str]) -> None:
        self._held_inputs = held_inputs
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
        for name, values in inputs.items():
            self._bind(name, values)
        self._request.infer(share_outputs=True)
        outputs = map(self._request.get_output_tensor, range(self._output_count))
        return tuple(output.data.copy() for output in outputs)

    def keep(self, rows: Sequence[int] | NDArray[Any]) -> None:
        chosen = np.asarray(rows, np.int32)
        self._rows = chosen if self._rows is None else self._rows[chosen]
        for name in self._held_inputs:
            self._bind(name, self._inputs[name][chosen])

    def reset(self) -> None:
        self._request.reset_state()
        self._rows = None

    def _bind(self, name: str, values: NDArray[Any]) -> None:
        self._inputs[name] = np.require(values, self._types[name], ["C", "W"])
        tensor = import_openvino().Tensor(self._inputs[name], shared_memory=True)
        self._request.set_tensor(name, tensor)
