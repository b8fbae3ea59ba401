"""What the trainer needs of a model."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import PreTrainedModel

from vidgist.stages.networks.bertsum import checkpoint
from vidgist.stages.networks.bertsum.config import Config
from vidgist.stages.networks.bertsum.inputs import Arrays, Reader
from vidgist.train.examples import Example
from vidgist.train.recipe import Training

Content = TypeVar("Content")

LENGTH_STEP = 8
"""Few distinct shapes, since a kernel is compiled for each."""


@dataclass(frozen=True, slots=True)
class Encoded(Generic[Content]):
    content: Content
    source_length: int
    target_length: int
    """How many predictions it asks for: tokens, sentences, or one."""


@dataclass(frozen=True, slots=True)
class Tally:
    """Sums over a micro-batch's predictions."""

    objective: Tensor
    loss: Tensor
    """Without label smoothing, so that runs can be compared."""
    correct: Tensor


class Objective(ABC, Generic[Content]):
    model: nn.Module
    pretrained: nn.Module
    """The part that the encoder's optimizer trains."""

    @abstractmethod
    def encode(self, example: Example) -> Encoded[Content]: ...

    @abstractmethod
    def tally(self, contents: Sequence[Content]) -> Tally: ...

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    def use_plain_attention(self) -> None:
        for module in self.model.modules():
            if isinstance(module, PreTrainedModel):
                module.set_attn_implementation("eager")

    def tensors(self, arrays: Arrays) -> dict[str, Tensor]:
        device = next(self.model.parameters()).device
        return {name: torch.from_numpy(values).to(device) for name, values in arrays.items()}


class BertSumObjective(Objective[Content]):
    model: checkpoint.Model

    def __init__(self, config: Config, tokenizer: Tokenizer, training: Training) -> None:
        self.config, self.training = config, training
        self.reader = Reader(config, tokenizer)
        self.model = checkpoint.untrained(config)
        self.pretrained = self.model.encoder.bert

    def save(self, folder: Path) -> None:
        checkpoint.save(self.model, self.config, self.reader.tokenizer, folder)
