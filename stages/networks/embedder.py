"""The encoder that turns a text into a vector of its meaning."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel

from vidgist.stages.core.runtime import Blueprint


class Embedder(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.model: Any = AutoModel.from_pretrained(
            folder, dtype=torch.float32, use_safetensors=True, add_pooling_layer=False
        )

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        """For each text, the mean of its tokens' states."""
        weights = mask[:, :, None].to(self.model.dtype)
        padding = (weights[:, None, None, :, 0] - 1) * 1e4
        states: Tensor = self.model(input_ids=ids, attention_mask=padding).last_hidden_state
        return (states * weights).sum(1) / weights.sum(1)


def blueprint(folder: Path) -> Blueprint:
    ids = torch.ones(2, 9, dtype=torch.long)
    return Blueprint(Embedder(folder), example={"ids": ids, "mask": torch.ones_like(ids)})
