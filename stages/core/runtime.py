"""Runs a torch module on numpy arrays: through OpenVINO on the processor, in torch on a GPU.

A network is named, not imported, so that a warm run on the processor never loads torch:

    # networks/tagger.py
    def blueprint(folder: Path) -> Blueprint:
        ids = torch.ones(2, 9, dtype=torch.long)
        return Blueprint(Tagger(folder), example={"ids": ids, "mask": torch.ones_like(ids)})

    # the stage
    network = Network("vidgist.stages.networks.tagger:blueprint", (folder,), precision="int8")
    (logits,) = load(network, device).run(ids=ids, mask=mask)

The module is traced, so its Python code must not branch on a shape or a value.

A decoder also gives `Blueprint.cache`. Its `forward(*inputs, *cache)` returns
`(*outputs, *cache)`, each cache tensor being `torch.cat([past, new], dim=2)`. Feed that straight
to `scaled_dot_product_attention` with an explicit additive mask, and OpenVINO fuses the two and
appends in place. The cache never leaves the runtime:

    with load(network, device).session() as session:     # starts with an empty cache
        (logits,) = session.run(ids=prompts, mask=mask)
        (logits,) = session.run(ids=next_ids, mask=longer_mask)
        session.keep([0, 2])                             # drop, reorder or repeat rows
        (logits,) = session.run(ids=next_ids[[0, 2]], mask=longest_mask[[0, 2]])

An input that is left out keeps the value it had in the session's last call, without a copy.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Literal, Protocol

from vidgist.stages.core import prepared
from vidgist.stages.core.devices import choose_device

if TYPE_CHECKING:
    import torch
    from numpy.typing import NDArray

EXPORT_VERSION = 1

Precision = Literal["float32", "bfloat16", "int8-weights", "int4-weights", "int8-dynamic", "int8"]
"""How the processor runs a network. All but "float32" compute in bfloat16 where the processor
has it. "int8-dynamic" multiplies in integers, scaling each token as it comes; "int8" is a little
faster, with scales fixed from `Blueprint.calibration`. A GPU uses float16 for all but "float32"."""

IN_GROUPS = (("DYNAMIC_QUANTIZATION_GROUP_SIZE", "128"),)
"""Options under which compressed weights are multiplied in integers, with a scale for every 128
activations. That is nearly as fast as "int8-dynamic", and bears a text model's outliers better."""


@dataclass(frozen=True, slots=True)
class Blueprint:
    """A module and what it takes to export it."""

    module: "torch.nn.Module"
    """Returns a tensor or a tuple of them. Weights in 16 bits are exported without widening."""
    example: Mapping[str, "torch.Tensor"]
    """Inputs by name, in `forward`'s order. Give every dynamic axis a size above 1."""
    dynamic_axes: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """By input; the first two axes for an input that is not listed."""
    cache: Sequence["torch.Tensor"] = ()
    """A decoder's example keys and values, each (batch, heads, past length, head size)."""
    calibration: Callable[[], Iterable[Mapping[str, "NDArray[Any]"]]] | None = None
    """Typical inputs, for "int8"."""
    quantization: Mapping[str, Any] = field(default_factory=dict)
    """Overrides for `nncf.quantize` or `nncf.compress_weights`; `ignored_scope` is a dict."""


@dataclass(frozen=True, slots=True)
class Network:
    blueprint: str
    """`package.module:function`, which takes the arguments and returns a Blueprint."""
    arguments: tuple[prepared.Argument, ...] = ()
    """A Path stands for the weights there: when they change, the network is exported again."""
    precision: Precision = "bfloat16"
    version: int = 1
    """Raise it whenever the module's code changes, or the old export stays in use."""
    openvino_options: tuple[tuple[str, str], ...] = ()
    """Properties for compiling, such as ("KV_CACHE_PRECISION", "u8")."""
    held_inputs: tuple[str, ...] = ()
    """Inputs that are given once a session; `keep` picks their rows too."""

    def export_job(self) -> prepared.Job:
        return prepared.Job(
            "vidgist.stages.core.export:export",
            (self.blueprint, self.precision, *self.arguments),
            f"{EXPORT_VERSION}.{self.version}",
        )


class Session(Protocol):
    def run(self, **inputs: "NDArray[Any]") -> tuple["NDArray[Any]", ...]:
        """The module's outputs, in arrays of their own; floats are float32."""

    def keep(self, rows: "Sequence[int] | NDArray[Any]") -> None:
        """Go on with these rows of the cache."""

    def reset(self) -> None:
        """Empty the cache."""


class Runner(ABC):
    """A loaded network. Threads may share it: each session has its own state."""

    def __init__(self) -> None:
        self._idle: list[Session] = []

    @abstractmethod
    def _new_session(self) -> Session: ...

    @contextmanager
    def session(self) -> Iterator[Session]:
        try:
            session = self._idle.pop()
        except IndexError:
            session = self._new_session()
        yield session
        session.reset()
        self._idle.append(session)

    def run(self, **inputs: "NDArray[Any]") -> tuple["NDArray[Any]", ...]:
        with self.session() as session:
            return session.run(**inputs)


_loaded: dict[tuple[Network, Path, str], Runner] = {}
_loading: dict[tuple[Network, Path, str], Lock] = {}


def load(network: Network, device: str = "auto") -> Runner:
    """The network, ready to run. It is exported once a machine and loaded once a process."""
    device = choose_device(device)
    job = network.export_job()
    key = (network, job.folder(), device)
    with _loading.setdefault(key, Lock()):
        if key not in _loaded:
            if device == "cpu":
                from vidgist.stages.core.openvino_runner import MODEL_FILE, OpenVinoRunner

                file = prepared.prepare(job)[0] / MODEL_FILE
                _loaded[key] = OpenVinoRunner(network, file, keep_compiled=True)
            else:
                from vidgist.stages.core.torch_runner import TorchRunner

                _loaded[key] = TorchRunner(network, device)
        return _loaded[key]


@cache
def load_onnx(file: Path) -> Runner:
    """A small network that its makers ship as ONNX. It runs on one thread of the processor."""
    from vidgist.stages.core.openvino_runner import OpenVinoRunner

    one_thread = (("INFERENCE_NUM_THREADS", "1"),)
    return OpenVinoRunner(Network(file.name, (), "float32", openvino_options=one_thread), file)
