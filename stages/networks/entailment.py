"""The classifier that judges whether a passage supports a sentence."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification

from vidgist.stages.core.runtime import Blueprint


class Entailment(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.model: Any = AutoModelForSequenceClassification.from_pretrained(
            folder, dtype=torch.float32, use_safetensors=True
        )
        self.label = self.model.config.label2id["entailment"]

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        """For each pair, the probability of entailment."""
        logits: Tensor = self.model(input_ids=ids, attention_mask=mask).logits
        return logits.softmax(-1)[:, self.label]


def blueprint(folder: Path) -> Blueprint:
    ids = torch.ones(2, 9, dtype=torch.long)
    return Blueprint(Entailment(folder), example={"ids": ids, "mask": torch.ones_like(ids)})
