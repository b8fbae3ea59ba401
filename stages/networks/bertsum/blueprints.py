"""A checkpoint's networks, in the shapes that the runtime exports."""

from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from vidgist.stages.core.runtime import Blueprint
from vidgist.stages.networks.bertsum import checkpoint
from vidgist.stages.networks.bertsum.abstractive import Abstractor
from vidgist.stages.networks.bertsum.config import TOKENIZER_FILE, Config
from vidgist.stages.networks.bertsum.inputs import Reader


class _Reading(nn.Module):
    def __init__(self, model: Abstractor) -> None:
        super().__init__()
        self.model = model

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        encoded = self.model.encoder(*inputs)
        return encoded, *self.model.remember(encoded)


class _Writing(nn.Module):
    def __init__(self, model: Abstractor, choices: int) -> None:
        super().__init__()
        self.model, self.choices = model, choices

    def forward(
        self, written: Tensor, position: Tensor, source: Tensor, firsts: Tensor, *rest: Tensor
    ) -> tuple[Tensor, ...]:
        """The likeliest next tokens of each beam, their log-chances, and the longer cache.

        `written` has a row for each beam, and `source` one for each document. `firsts` is where
        each source token first occurs. `rest` is what `_Reading` gave, and then the cache.
        The encoding and the keys come transposed, as every step multiplies by them.
        """
        model, documents = self.model, source.shape[0]
        given = 1 + 2 * len(model.offers)
        encoded, memory, past = rest[0].transpose(1, 2), list(rest[1:given]), rest[given:]
        memory[::2] = (keys.transpose(2, 3) for keys in memory[::2])
        sees_all = torch.zeros_like(written, dtype=encoded.dtype)[:, None, None]
        hidden, cache = model.decode(written[:, -1:], position, sees_all, source, memory, past)
        logits = model.words(model.narrow(hidden)).float()
        tokens = model.output_tokens.expand(documents, -1)
        if model.pointer is None:
            chances = logits.softmax(-1)
        else:
            by_document = written.reshape(documents, -1, written.shape[1])
            recent = torch.cat([by_document[..., :1], by_document], dim=-1)[..., -2:]
            used = (by_document[..., None] == source[:, None, None]).any(dim=2)
            copying = model.pointer(hidden, encoded, source, recent, used)
            known = len(model.output_tokens)
            chances = torch.cat([logits, copying], dim=-1).softmax(-1)
            slots = model.slots[source]
            slots = torch.where(slots < 0, known + firsts, slots)[:, None].expand_as(copying)
            generated = torch.cat([chances[..., :known], torch.zeros_like(copying)], dim=-1)
            chances = generated.scatter_add(2, slots, chances[..., known:])
            tokens = torch.cat([tokens, source], dim=1)
        best, places = chances.topk(min(self.choices, len(model.output_tokens)))
        chosen = tokens.gather(1, places.flatten(1)).reshape(places.shape)
        return chosen, best.clamp(min=1e-30).log(), *cache


def scoring(folder: Path) -> Blueprint:
    """BertSumExt or MatchSum."""
    model, config = checkpoint.load(folder)
    example = _example(folder, config)
    if config.model.kind == "matchsum":
        del example["positions"]
    return Blueprint(model, example, dynamic_axes={"pooling": (0, 1, 2)})


def reading(folder: Path) -> Blueprint:
    model, config = checkpoint.load(folder)
    assert isinstance(model, Abstractor)
    example = _example(folder, config)
    del example["pooling"], example["positions"]
    return Blueprint(_Reading(model), example)


def writing(folder: Path, choices: int) -> Blueprint:
    model, config = checkpoint.load(folder)
    assert isinstance(model, Abstractor)
    heads, width = config.model.heads, model.encoder.width
    keys, values = (
        torch.zeros(2, heads, width // heads, 7),
        torch.zeros(2, heads, 7, width // heads),
    )
    memory = {
        f"memory.{n}": table.clone() for n, table in enumerate([keys, values] * len(model.offers))
    }
    axes = {name: (0, 2 if n % 2 else 3) for n, name in enumerate(memory)}
    example = {
        "written": torch.ones(6, 4, dtype=torch.long),
        "position": torch.full((6, 1), 3),
        "source": torch.ones(2, 7, dtype=torch.long),
        "firsts": torch.zeros(2, 7, dtype=torch.long),
        "encoded": torch.zeros(2, width, 7),
        **memory,
    }
    return Blueprint(
        _Writing(model, choices),
        example,
        dynamic_axes={"encoded": (0, 2), **axes},
        cache=[torch.zeros(6, heads, 3, width // heads) for _ in range(2 * len(model.layers))],
    )


def _example(folder: Path, config: Config) -> dict[str, Tensor]:
    reader = Reader(config, Tokenizer.from_file(str(folder / TOKENIZER_FILE)))
    texts = [["Boil water.", "Add rice.", "Stir."], ["Rinse.", "Serve warm."]]
    inputs = reader.sentence_inputs([reader.document(text) for text in texts])
    return {name: torch.from_numpy(values) for name, values in inputs.items()}
