"""A BERT-like encoder that reads a document of any length, window by window."""

import re
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint
from transformers import AutoConfig, AutoModel

from vidgist.stages.networks.bertsum.config import Config
from vidgist.stages.networks.bertsum.inputs import FREQUENCIES, PLACES
from vidgist.stages.networks.bertsum.layers import narrowed

_TOKENS_KEPT = 8192
"""With more, in documents of several windows, activations are computed again instead of kept."""


class Encoder(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        settings = AutoConfig.for_model(**config.encoder)
        self.bert: Any = AutoModel.from_config(settings, dtype=torch.float32)  # type: ignore[no-untyped-call]
        self.bert.pooler = None
        self.bert.embeddings.register_forward_hook(lambda _, __, output: narrowed(output))
        self.width: int = settings.hidden_size
        if (frozen := config.model.frozen_layers) is not None:
            for name, weight in self.bert.named_parameters():
                layer = re.search(r"\.layers?\.(\d+)\.", f".{name}")
                weight.requires_grad = int(layer[1]) >= frozen if layer else "embed" not in name

        # RoBERTa and DistilBERT have no second segment of their own.
        has_segments = getattr(settings, "type_vocab_size", 0) >= 2
        self.segments = None if has_segments else _zeros(2, self.embeddings.embedding_dim)
        hinted = config.model.hints
        self.places = _zeros(PLACES, 2 * self.width) if hinted else None
        self.frequencies = _zeros(FREQUENCIES, 2 * self.width) if hinted else None

    @property
    def embeddings(self) -> nn.Embedding:
        table: nn.Embedding = self.bert.get_input_embeddings()
        return table

    def forward(
        self,
        tokens: Tensor,
        segments: Tensor,
        present: Tensor,
        order: Tensor,
        places: Tensor,
        frequencies: Tensor,
    ) -> Tensor:
        """(documents, tokens, width). `order` finds each document's tokens among the windows."""
        if self.training and len(tokens) > len(order) and tokens.numel() > _TOKENS_KEPT:
            rows = max(_TOKENS_KEPT // 4 // tokens.shape[1], 1)
            parts = zip(tokens.split(rows), segments.split(rows), present.split(rows), strict=True)  # type: ignore[no-untyped-call]
            read = torch.cat([checkpoint(self._read, *part, use_reentrant=False) for part in parts])
        else:
            read = self._read(tokens, segments, present)
        hidden = nn.functional.embedding(order, read.flatten(0, 1))
        if self.places is None or self.frequencies is None:
            return hidden
        table = (self.places.weight[:, None] + self.frequencies.weight).flatten(0, 1)
        # As a product, the look-up has a backward pass that is quick and exact in 16 bits.
        kinds = torch.arange(len(table), device=tokens.device)
        chosen = ((places * FREQUENCIES + frequencies)[..., None] == kinds).to(hidden.dtype)
        scale, shift = table.chunk(2, dim=-1)
        return torch.addcmul(chosen @ shift, hidden, chosen @ (1 + scale))

    def _read(self, tokens: Tensor, segments: Tensor, present: Tensor) -> Tensor:
        if self.segments is None:
            given = {"input_ids": tokens, "token_type_ids": segments}
        else:
            given = {"inputs_embeds": self.embeddings(tokens) + self.segments(segments)}
        hidden: Tensor = self.bert(**given, attention_mask=present).last_hidden_state
        return hidden


def _zeros(rows: int, width: int) -> nn.Embedding:
    table = nn.Embedding(rows, width)
    nn.init.zeros_(table.weight)
    return table
