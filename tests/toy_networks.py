"""Tiny networks for the runtime's tests. The preparing process imports them by name."""

import numpy as np
import torch
from torch import nn

from vidgist.stages.core.runtime import Blueprint

WORDS, WIDTH, HEADS = 50, 64, 2


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(WORDS, WIDTH)
        self.layers = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, 8))

    def forward(self, ids, mask):
        return self.layers(self.embed(ids)) * mask[..., None]


class Decoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(WORDS, WIDTH)
        self.mix = nn.Linear(WIDTH, 3 * WIDTH)
        self.out = nn.Linear(WIDTH, WORDS)

    def forward(self, ids, mask, *cache):
        query, key, value = (
            part.unflatten(-1, (HEADS, -1)).transpose(1, 2)
            for part in self.mix(self.embed(ids)).chunk(3, -1)
        )
        key, value = torch.cat([cache[0], key], 2), torch.cat([cache[1], value], 2)
        mixed = nn.functional.scaled_dot_product_attention(query, key, value, mask)
        return self.out(mixed.transpose(1, 2).flatten(2)), key, value


def tagger():
    torch.manual_seed(0)
    ids = torch.arange(WORDS).reshape(2, -1)
    sample = {"ids": ids.numpy(), "mask": np.ones(ids.shape, np.int64)}
    return Blueprint(
        Tagger(), {"ids": ids, "mask": torch.ones_like(ids)}, calibration=lambda: [sample]
    )


def decoder(dtype="float32"):
    torch.manual_seed(0)
    return Blueprint(
        Decoder().to(getattr(torch, dtype)),
        {"ids": torch.ones(2, 3, dtype=torch.long), "mask": torch.zeros(2, 1, 3, 7)},
        dynamic_axes={"mask": (0, 2, 3)},
        cache=[torch.zeros(2, HEADS, 4, WIDTH // HEADS) for _ in range(2)],
    )
