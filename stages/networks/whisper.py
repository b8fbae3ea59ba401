"""Whisper's encoder and one step of its decoder, over the weights that transformers loads."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, scaled_dot_product_attention

from vidgist.stages.core.runtime import Blueprint

# Whisper's list of non-speech tokens bans these, but addresses, times and code need them.
SPOKEN_SYMBOLS = "#+/:=@"
BANNED = -1e4


def _split_heads(hidden: Tensor, attention: Any) -> Tensor:
    return torch.unflatten(hidden, -1, (attention.num_heads, attention.head_dim)).transpose(1, 2)


def _join_heads(hidden: Tensor) -> Tensor:
    return hidden.transpose(1, 2).flatten(2)


def _project(hidden: Tensor, attention: Any) -> list[Tensor]:
    projections = attention.q_proj, attention.k_proj, attention.v_proj
    return [_split_heads(projection(hidden), attention) for projection in projections]


def _feed_forward(hidden: Tensor, layer: Any) -> Tensor:
    change: Tensor = layer.fc2(gelu(layer.fc1(layer.final_layer_norm(hidden))))
    return hidden + change


def _to_unit_range(values: Tensor, axis: int) -> tuple[Tensor, Tensor]:
    peak = values.abs().amax(axis, keepdim=True).clamp(min=1e-4)
    return values / peak, peak


def _integer_product(left: Tensor, audio: Tensor, lowest: int) -> Tensor:
    """`left @ audio`, marked so that the export multiplies in 8 bits from `lowest` up."""
    left, peak = _to_unit_range(left, -1)
    if torch.jit.is_tracing():  # type: ignore[attr-defined, no-untyped-call]
        highest = lowest + 255
        left = torch.fake_quantize_per_tensor_affine(left, 1 / highest, 0, lowest, highest)
    return (left @ audio) * peak


class Encoder(nn.Module):
    def __init__(self, weights: Any) -> None:
        super().__init__()
        self.weights: Any = weights

    def forward(self, mel: Tensor) -> tuple[Tensor, Tensor]:
        """The audio in 8 bits, and the centre and spread of each channel, which restore it."""
        weights = self.weights
        hidden = gelu(weights.conv2(gelu(weights.conv1(mel)))).transpose(1, 2)
        hidden = hidden + weights.embed_positions.weight
        for layer in weights.layers:
            heads = _project(layer.self_attn_layer_norm(hidden), layer.self_attn)
            mixed = _join_heads(scaled_dot_product_attention(heads[0], heads[1], heads[2]))
            hidden = _feed_forward(hidden + layer.self_attn.out_proj(mixed), layer)
        audio = weights.layer_norm(hidden)
        centre = audio.mean(1, keepdim=True)
        audio, spread = _to_unit_range(audio - centre, 1)
        return (audio * 127).round().clamp(-127, 127).to(torch.int8), torch.cat([centre, spread], 1)


class FoldedCrossAttention(nn.Module):
    """Cross-attention that reads the encoder's output itself rather than keys and values.

    The key projection is applied to the query and the value projection to the result, which is
    the same product. All layers then share one array, small enough to stay in the cache.
    Its channels are centred, so weights too small for 8 bits count as if spread evenly.
    """

    def __init__(self, attention: Any) -> None:
        super().__init__()
        self.heads, self.head_size = attention.num_heads, attention.head_dim
        by_head = (self.heads, self.head_size)
        self.query, self.out = attention.q_proj, attention.out_proj
        self.key = nn.Parameter(
            attention.k_proj.weight.unflatten(0, by_head) * self.head_size**-0.5
        )
        self.value = nn.Parameter(attention.v_proj.weight.unflatten(0, by_head).mT.contiguous())
        self.value_bias = attention.v_proj.bias

    def forward(self, hidden: Tensor, audio: Tensor, levels: Tensor) -> tuple[Tensor, Tensor]:
        """The change to `hidden`, and the weights (batch, tokens * heads, audio positions)."""
        batch, width = hidden.shape[0], self.heads * self.head_size
        query = self.query(hidden).reshape(-1, self.heads, self.head_size).transpose(0, 1)
        query = (query @ self.key).transpose(0, 1).reshape(batch, -1, width)
        centre, spread = levels[:, :1], levels[:, 1:]
        weights = _integer_product(query * spread, audio.transpose(1, 2), -128).softmax(-1)
        heard = _integer_product(weights, audio, 0) * spread + centre
        heard = heard.reshape(-1, self.heads, width).transpose(0, 1)
        heard = (heard @ self.value).transpose(0, 1).reshape(batch, -1, width)
        return self.out(heard + self.value_bias), weights


class DecoderStep(nn.Module):
    """Reads new tokens and scores the next one.

    The fifty thousand text logits are reduced here, so that only a few numbers leave the device.
    """

    def __init__(
        self, weights: Any, end_token: int, banned: list[int], alignment_heads: list[list[int]]
    ) -> None:
        super().__init__()
        self.weights: Any = weights
        self.cross = nn.ModuleList(FoldedCrossAttention(x.encoder_attn) for x in weights.layers)
        self.alignment_heads = alignment_heads
        # A shift common to all logits changes nothing, and without it they round more finely.
        embeddings = weights.embed_tokens.weight - weights.embed_tokens.weight.mean(0)
        self.text = nn.Linear(embeddings.shape[1], end_token)
        self.text.weight = nn.Parameter(embeddings[:end_token])
        self.text.bias = nn.Parameter(torch.zeros(end_token))
        self.text.bias.data[[token for token in banned if token < end_token]] = BANNED
        self.special = nn.Linear(embeddings.shape[1], len(embeddings) - end_token, bias=False)
        self.special.weight = nn.Parameter(embeddings[end_token:])

    def forward(
        self,
        tokens: Tensor,
        positions: Tensor,
        mask: Tensor,
        audio: Tensor,
        levels: Tensor,
        *cache: Tensor,
    ) -> tuple[Tensor, ...]:
        """Returns the best text token, its logit, its probability among text tokens, the logits
        from the end token on, where in the audio the decoder listened, and the cache."""
        weights = self.weights
        hidden = weights.embed_tokens(tokens) + weights.embed_positions.weight[positions]
        audio = audio.to(hidden.dtype) * (1 / 127)
        present, listened = [], []
        for index, (layer, cross) in enumerate(zip(weights.layers, self.cross, strict=True)):
            query, key, value = _project(layer.self_attn_layer_norm(hidden), layer.self_attn)
            key = torch.cat([cache[2 * index], key], 2)
            value = torch.cat([cache[2 * index + 1], value], 2)
            present += [key, value]
            mixed = _join_heads(scaled_dot_product_attention(query, key, value, mask))
            hidden = hidden + layer.self_attn.out_proj(mixed)
            change, attention = cross(layer.encoder_attn_layer_norm(hidden), audio, levels)
            hidden = _feed_forward(hidden + change, layer)
            heads = [head for at, head in self.alignment_heads if at == index]
            if heads:
                listened.append(attention[:, -layer.self_attn.num_heads :][:, heads])
        last = weights.layer_norm(hidden[:, -1])
        text = self.text(last)
        best_logit, best = text.max(-1)
        share = text.softmax(-1).amax(-1)
        return best, best_logit, share, self.special(last), torch.cat(listened, 1).mean(1), *present


def _load(folder: Path) -> Any:
    from transformers import WhisperForConditionalGeneration

    return WhisperForConditionalGeneration.from_pretrained(folder, use_safetensors=True)


def _tokenizer(folder: Path) -> Any:
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(folder)


def encoder(folder: Path) -> Blueprint:
    weights = _load(folder).model.encoder.float()
    mel = torch.zeros(1, weights.config.num_mel_bins, 2 * weights.config.max_source_positions)
    return Blueprint(Encoder(weights), {"mel": mel}, dynamic_axes={"mel": ()})


def decoder(folder: Path) -> Blueprint:
    model, tokenizer = _load(folder), _tokenizer(folder)
    config, generation = model.config, model.generation_config
    layers, heads = config.decoder_layers, config.decoder_attention_heads
    allowed = tokenizer.convert_tokens_to_ids(list(SPOKEN_SYMBOLS))
    banned = [token for token in generation.suppress_tokens or [] if token not in allowed]
    alignment_heads = [
        pair for pair in getattr(generation, "alignment_heads", None) or [] if pair[0] < layers
    ] or [[layer, head] for layer in range(layers // 2, layers) for head in range(heads)]
    end_token = tokenizer.convert_tokens_to_ids("<|endoftext|>")
    with torch.no_grad():
        step = DecoderStep(model.model.decoder.float(), end_token, banned, alignment_heads)
    return Blueprint(
        step,
        example={
            "tokens": torch.ones(2, 3, dtype=torch.long),
            "positions": torch.arange(4, 7).expand(2, 3),
            "mask": torch.zeros(2, 1, 3, 7),
            "audio": torch.zeros(2, config.max_source_positions, config.d_model, dtype=torch.int8),
            "levels": torch.ones(2, 2, config.d_model),
        },
        dynamic_axes={"mask": (0, 2, 3), "audio": (0,), "levels": (0,)},
        cache=[torch.zeros(2, heads, 4, config.d_model // heads) for _ in range(2 * layers)],
    )


def write_tables(target: Path, folder: Path) -> None:
    """Saves what decoding needs from transformers, which is too slow to import on every run."""
    from transformers import WhisperConfig, WhisperFeatureExtractor

    extractor = WhisperFeatureExtractor(WhisperConfig.from_pretrained(folder).num_mel_bins)  # type: ignore[no-untyped-call]
    np.save(target / "mel_filters.npy", extractor.mel_filters.T.astype(np.float32))
    _tokenizer(folder).backend_tokenizer.save(str(target / "tokenizer.json"), pretty=False)
