"""BertSumAbs: the encoder, and a Transformer decoder that may also copy from its input."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from vidgist.stages.networks.bertsum.config import Architecture, Config
from vidgist.stages.networks.bertsum.encoder import Encoder
from vidgist.stages.networks.bertsum.layers import (
    HIDDEN,
    Attention,
    KeysAndValues,
    feed_forward,
    narrowed,
    norm,
    sinusoids,
)

LONGEST_SUMMARY = 1024
"""In tokens."""


class _DecoderLayer(nn.Module):
    def __init__(self, width: int, model: Architecture) -> None:
        super().__init__()
        self.own_norm, self.source_norm = norm(width), norm(width)
        self.offer, self.attend = KeysAndValues(width, model), Attention(width, model)
        # Exported, fused attention would scale and transpose all of the keys at every step.
        self.consult = Attention(width, model, fused=False)
        self.feed_forward = feed_forward(width, model)

    def forward(
        self,
        hidden: Tensor,
        own_mask: Tensor,
        memory: Sequence[Tensor],
        source_mask: Tensor,
        past: Sequence[Tensor],
    ) -> tuple[Tensor, Sequence[Tensor]]:
        normed = self.own_norm(hidden)
        own = self.offer(normed)
        if past:
            own = [torch.cat(pair, dim=2) for pair in zip(past, own, strict=True)]
        hidden = hidden + self.attend(normed, *own, own_mask)
        # A document's beams ask together, so that its keys and values are never repeated.
        asking = self.source_norm(hidden).reshape(source_mask.shape[0], -1, hidden.shape[2])
        hidden = hidden + self.consult(asking, *memory, source_mask).reshape(hidden.shape)
        return hidden + self.feed_forward(hidden), own


class _Pointer(nn.Module):
    """Scores each source token as the next word."""

    def __init__(self, width: int, config: Config) -> None:
        super().__init__()
        self.specials = tuple(config.specials.model_dump().values())
        self.query, self.gates = nn.Linear(width, width), nn.Linear(width, 4)

    def forward(
        self, hidden: Tensor, encoded: Tensor, source: Tensor, recent: Tensor, written: Tensor
    ) -> Tensor:
        """`recent` is the last two tokens; `written` marks source tokens that are used already.

        Going on with a phrase and not repeating one take a network long to find by itself.
        """
        scores = (self.query(hidden) * hidden.shape[2] ** -0.5) @ encoded.transpose(1, 2)
        preceding = torch.cat([source[:, :1], source[:, :-1]], dim=1)[:, None]
        base, on_last, on_one_before, on_written = self.gates(hidden).float().split(1, dim=-1)
        is_special = torch.stack([source == special for special in self.specials]).any(dim=0)
        output: Tensor = (
            scores.float()
            + base
            + on_last * (preceding == recent[..., 1:])
            + on_one_before * (preceding == recent[..., :1])
            + on_written * written
            + is_special[:, None] * HIDDEN
        )
        return output


class Abstractor(nn.Module):
    sinusoids: Tensor
    output_tokens: Tensor
    slots: Tensor
    """For each of the encoder's tokens, its row among the output tokens, or -1."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.encoder = Encoder(config)
        width, model = self.encoder.width, config.model
        self.pad = config.specials.pad
        known, embedded = self.encoder.embeddings.weight.shape
        output_tokens = torch.tensor(config.output_tokens or range(known))
        slots = torch.full((known,), -1).index_put(
            (output_tokens,), torch.arange(len(output_tokens))
        )
        self.register_buffer("output_tokens", output_tokens, persistent=False)
        self.register_buffer("slots", slots, persistent=False)
        self.register_buffer("sinusoids", sinusoids(LONGEST_SUMMARY, width), persistent=False)

        self.words = nn.Linear(embedded, len(output_tokens))
        """The decoder's embeddings, and its output layer."""
        # ELECTRA's and ALBERT's embeddings are narrower than their layers.
        self.widen = nn.Identity() if embedded == width else nn.Linear(embedded, width)
        # Tied directly, an untrained decoder is sure to repeat its input, and must unlearn that.
        direct = embedded == width and not model.copy_attention
        self.narrow = nn.Identity() if direct else nn.Linear(width, embedded)
        self.drop = nn.Dropout(model.dropout)
        self.offers = nn.ModuleList(
            KeysAndValues(width, model) for _ in range(1 if model.shared_memory else model.depth)
        )
        self.layers = nn.ModuleList(_DecoderLayer(width, model) for _ in range(model.depth))
        self.norm = norm(width)
        self.pointer = _Pointer(width, config) if model.copy_attention else None
        for name, module in self.named_modules():
            if isinstance(module, nn.Linear) and not name.startswith("encoder"):
                nn.init.normal_(module.weight, std=0.02)
                nn.init.zeros_(module.bias)

    def remember(self, encoded: Tensor) -> list[Tensor]:
        """The keys and values that the decoder attends to."""
        return [part for offer in self.offers for part in offer(encoded)]

    def decode(
        self,
        tokens: Tensor,
        positions: Tensor,
        own_mask: Tensor,
        source: Tensor,
        memory: Sequence[Tensor],
        past: Sequence[Tensor] = (),
    ) -> tuple[Tensor, list[Tensor]]:
        """The last layer's output, as (documents, places to fill, width), and the longer cache."""
        slots = self.slots[tokens]
        embedded = functional.embedding(slots.clamp(min=0), self.words.weight)
        if len(self.output_tokens) < len(self.slots):
            embedded = torch.where(slots[..., None] < 0, self.encoder.embeddings(tokens), embedded)
        hidden = self.widen(embedded * self.words.in_features**0.5)
        hidden = narrowed(self.drop(hidden + functional.embedding(positions, self.sinusoids)))
        source_mask = (source == self.pad)[:, None, None].to(hidden.dtype) * HIDDEN
        cache: list[Tensor] = []
        for number, layer in enumerate(self.layers):
            at = 2 * number
            own_memory = memory[at % len(memory) :][:2]
            hidden, own = layer(hidden, own_mask, own_memory, source_mask, past[at : at + 2])
            cache += own
        return self.norm(hidden).reshape(source.shape[0], -1, hidden.shape[2]), cache

    def forward(
        self, source: Tensor, summary: Tensor, **inputs: Tensor
    ) -> tuple[Tensor, Tensor | None]:
        """After each token of `summary`, the logits of generating a token and of copying one."""
        encoded = self.encoder(**inputs)
        positions = torch.arange(summary.shape[1], device=summary.device)
        causal = (positions[:, None] < positions).to(encoded.dtype) * HIDDEN
        hidden, _ = self.decode(summary, positions, causal, source, self.remember(encoded))
        generating = self.words(self.narrow(hidden))
        if self.pointer is None:
            return generating, None
        recent = torch.stack([torch.cat([summary[:, :1], summary[:, :-1]], dim=1), summary], dim=-1)
        written = (summary[..., None] == source[:, None]).cumsum(1, dtype=torch.int16) > 0
        return generating, self.pointer(hidden, encoded, source, recent, written)
