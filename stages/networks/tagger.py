"""The word tagger: the lower layers of RoBERTa, a low-rank difference, and one linear output."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from vidgist.stages.core.runtime import Blueprint

LAYERS = 10
FROZEN_LAYERS = 2
RANK = 32
_FIRST_POSITION = 2  # RoBERTa reserves two rows.


class Adapted(nn.Module):
    """A frozen linear layer, plus a trained low-rank difference."""

    def __init__(self, weight: Tensor, bias: Tensor, rank: int) -> None:
        super().__init__()
        self.base = nn.Linear(1, 1)
        self.base.weight = nn.Parameter(weight, requires_grad=False)
        self.base.bias = nn.Parameter(bias, requires_grad=False)
        self.down = nn.Parameter(torch.randn(rank, weight.shape[1]) / (3 * weight.shape[1]) ** 0.5)
        self.up = nn.Parameter(torch.zeros(weight.shape[0], rank))
        self.merged = rank == 0

    def forward(self, hidden: Tensor) -> Tensor:
        output: Tensor = self.base(hidden)
        if self.merged:
            return output
        low = hidden.flatten(0, 1) @ self.down.T.to(hidden.dtype)
        return torch.addmm(output.flatten(0, 1), low, self.up.T.to(hidden.dtype)).view_as(output)

    def merge(self) -> None:
        self.base.weight.data += (self.up @ self.down).data
        self.merged = True


def _norm(weights: dict[str, Tensor], name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(len(weights[f"{name}.weight"]))
    norm.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return norm.requires_grad_(False)


class Layer(nn.Module):
    def __init__(self, weights: dict[str, Tensor], number: int, heads: int) -> None:
        super().__init__()
        prefix = f"encoder.layer.{number}"

        def linear(*names: str) -> Adapted:
            weight, bias = (
                torch.cat([weights[f"{prefix}.{name}.{part}"] for name in names])
                for part in ("weight", "bias")
            )
            return Adapted(weight, bias, 0 if number < FROZEN_LAYERS else RANK)

        self.heads = heads
        self.attend = linear(*(f"attention.self.{name}" for name in ("query", "key", "value")))
        self.mix = linear("attention.output.dense")
        self.mix_norm = _norm(weights, f"{prefix}.attention.output.LayerNorm")
        self.widen = linear("intermediate.dense")
        self.narrow = linear("output.dense")
        self.narrow_norm = _norm(weights, f"{prefix}.output.LayerNorm")

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        rows, length, _ = hidden.shape
        query, key, value = (
            part.reshape(rows, length, self.heads, -1).transpose(1, 2)
            for part in self.attend(hidden).chunk(3, dim=-1)
        )
        attended = functional.scaled_dot_product_attention(query, key, value, attn_mask=mask)
        hidden = self.mix_norm(hidden + self.mix(attended.transpose(1, 2).flatten(2)))
        output: Tensor = self.narrow_norm(hidden + self.narrow(functional.gelu(self.widen(hidden))))
        return output


class Tagger(nn.Module):
    def __init__(self, encoder_folder: Path, label_count: int) -> None:
        super().__init__()
        config = json.loads((encoder_folder / "config.json").read_text("utf-8"))
        weights = {
            name.removeprefix("roberta."): tensor
            for name, tensor in load_file(encoder_folder / "model.safetensors").items()
        }
        positions = weights["embeddings.position_embeddings.weight"][_FIRST_POSITION:]
        embedding = nn.Embedding.from_pretrained
        self.tokens = embedding(weights["embeddings.word_embeddings.weight"])  # type: ignore[no-untyped-call]
        self.positions = embedding(positions + weights["embeddings.token_type_embeddings.weight"])  # type: ignore[no-untyped-call]
        self.norm = _norm(weights, "embeddings.LayerNorm")
        self.layers = nn.ModuleList(
            Layer(weights, number, config["num_attention_heads"]) for number in range(LAYERS)
        )
        self.output = nn.Linear(config["hidden_size"], label_count)

    def forward(self, tokens: Tensor, positions: Tensor) -> Tensor:
        """Logits for each token. A position of 0 starts a new text, which sees no other.

        So several texts can share a row, and padding is just more zeros.
        """
        hidden = self.norm(self.tokens(tokens) + self.positions(positions))
        texts = (positions == 0).int().cumsum(1)
        mask = (texts[:, None, :, None] != texts[:, None, None, :]).to(hidden.dtype) * -1e4
        for layer in self.layers:
            hidden = layer(hidden, mask)
        logits: Tensor = self.output(hidden.to(self.output.weight.dtype))
        return logits

    def trained(self) -> dict[str, nn.Parameter]:
        return {
            name: weight
            for name, weight in self.named_parameters()
            if weight.requires_grad and weight.numel()
        }

    def save(self, path: Path) -> None:
        save_file({name: weight.detach().half() for name, weight in self.trained().items()}, path)


def blueprint(encoder_folder: Path, weights_file: Path) -> Blueprint:
    trained = load_file(weights_file)
    tagger = Tagger(encoder_folder, len(trained["output.bias"]))
    for name, weight in tagger.trained().items():
        weight.data.copy_(trained[name])
    for module in tagger.modules():
        if isinstance(module, Adapted):
            module.merge()
    positions = torch.arange(9).repeat(2, 1)
    return Blueprint(tagger, example={"tokens": positions + 5, "positions": positions})
