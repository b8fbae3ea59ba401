"""An opened checkpoint: its settings, its tokenizer, and its networks as they are needed."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from vidgist.stages.core import progress, runtime
from vidgist.stages.core.errors import ModelError
from vidgist.stages.networks.bertsum.config import CONFIG_FILE, TOKENIZER_FILE, Config
from vidgist.stages.networks.bertsum.inputs import Arrays, Document, Reader
from vidgist.stages.summarize.bertsum.folders import locate

LENGTH_STEP = 16
_TOKENS_A_BATCH = 2048


@dataclass(frozen=True, slots=True)
class Model:
    folder: Path
    config: Config
    reader: Reader
    device: str
    precision: runtime.Precision = "bfloat16"
    load: Callable[[runtime.Network, str], runtime.Runner] = field(default=runtime.load)

    def runner(self, blueprint: str, *arguments: int) -> runtime.Runner:
        network = runtime.Network(
            f"vidgist.stages.networks.bertsum.blueprints:{blueprint}",
            (self.folder, *arguments),
            self.precision,
            version=3,
        )
        return self.load(network, self.device)

    def extractor(self) -> "Model":
        """The BertSumExt that this is, or that prunes for it."""
        settings = self.config.model
        model = open_model(settings.extractor, self.device) if settings.kind == "matchsum" else self
        if model.config.model.kind != "ext":
            raise ModelError(f"The checkpoint {model.folder} is not extractive.")
        return model


def open_model(name: str | Path, device: str) -> Model:
    folder = locate(name)
    reader = _reader(folder, (folder / CONFIG_FILE).stat().st_mtime_ns)
    return Model(folder, reader.config, reader, device)


@lru_cache(maxsize=8)
def _reader(folder: Path, _changed: int) -> Reader:
    config = Config.read(folder)
    try:
        return Reader(config, Tokenizer.from_file(str(folder / TOKENIZER_FILE)))
    except Exception:  # The library raises nothing narrower.
        raise ModelError(f"The tokenizer in {folder} is damaged.") from None


def run_each(
    runner: runtime.Runner, documents: Sequence[Document], inputs: Callable[..., Arrays]
) -> list[tuple[NDArray[Any], ...]]:
    """Each document's outputs, still padded.

    Only documents of one padded shape share a batch, so that company changes nothing.
    """
    alike: dict[object, list[int]] = defaultdict(list)
    for place, document in enumerate(documents):
        shapes = [values.shape for values in inputs([document], LENGTH_STEP).values()]
        alike[tuple(shapes)].append(place)
    outputs: dict[int, tuple[NDArray[Any], ...]] = {}
    with progress.task("Reading the sentences") as update:
        for batch in _batches(list(alike.values()), documents):
            found = runner.run(**inputs([documents[place] for place in batch], LENGTH_STEP))
            outputs.update(zip(batch, zip(*found, strict=True), strict=True))
            update(len(outputs), len(documents))
    return [outputs[place] for place in range(len(documents))]


def _batches(groups: list[list[int]], documents: Sequence[Document]) -> Iterator[list[int]]:
    for places in groups:
        size = max(_TOKENS_A_BATCH // len(documents[places[0]].tokens), 1)
        yield from (
            part.tolist() for part in np.split(np.array(places), range(size, len(places), size))
        )
