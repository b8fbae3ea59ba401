"""The parts that the inter-sentence layers and the decoder share."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vidgist.stages.core.errors import SettingsError
from vidgist.stages.networks.bertsum.config import Architecture

HIDDEN = -1e4
"""Added to the score of what must not be attended to. It fits in 16 bits."""


def norm(width: int) -> nn.LayerNorm:
    return nn.LayerNorm(width, eps=1e-6)


def sinusoids(length: int, width: int) -> Tensor:
    angles = torch.arange(length)[:, None] / 10_000 ** (torch.arange(0, width, 2) / width)
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)


def narrowed(hidden: Tensor) -> Tensor:
    """Under mixed precision, keeps the residual stream in 16 bits, which halves its traffic."""
    device = hidden.device.type
    return (
        hidden.to(torch.get_autocast_dtype(device)) if torch.is_autocast_enabled(device) else hidden
    )


def split_heads(hidden: Tensor, heads: int) -> Tensor:
    rows, length, width = hidden.shape
    return hidden.reshape(rows, length, heads, width // heads).transpose(1, 2)


class Attention(nn.Module):
    """The query's side of attention. Keys and values come ready."""

    def __init__(self, width: int, model: Architecture, *, fused: bool = True) -> None:
        super().__init__()
        if width % model.heads:
            raise SettingsError(f"{model.heads} heads do not divide the encoder's width, {width}.")
        self.heads, self.dropout, self.fused = model.heads, model.dropout, fused
        self.query, self.output = nn.Linear(width, width), nn.Linear(width, width)

    def forward(self, hidden: Tensor, keys: Tensor, values: Tensor, mask: Tensor) -> Tensor:
        dropout = self.dropout if self.training else 0.0
        query = split_heads(self.query(hidden), self.heads)
        if not self.fused or torch.is_autocast_enabled("cpu"):
            # In 16 bits, the processor's fused kernel takes three times as long to learn through.
            scores = (query * query.shape[3] ** -0.5) @ keys.transpose(2, 3) + mask
            attended = functional.dropout(scores.softmax(-1), dropout) @ values
        else:
            attended = functional.scaled_dot_product_attention(query, keys, values, mask, dropout)
        return functional.dropout(self.output(attended.transpose(1, 2).flatten(2)), dropout)


class KeysAndValues(nn.Module):
    def __init__(self, width: int, model: Architecture) -> None:
        super().__init__()
        self.heads = model.heads
        self.key, self.value = nn.Linear(width, width), nn.Linear(width, width)

    def forward(self, hidden: Tensor) -> tuple[Tensor, Tensor]:
        return split_heads(self.key(hidden), self.heads), split_heads(
            self.value(hidden), self.heads
        )


def feed_forward(width: int, model: Architecture) -> nn.Sequential:
    return nn.Sequential(
        norm(width),
        nn.Linear(width, model.feed_forward),
        nn.GELU("tanh"),
        nn.Dropout(model.dropout),
        nn.Linear(model.feed_forward, width),
        nn.Dropout(model.dropout),
    )
