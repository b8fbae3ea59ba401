"""The chat model that writes overviews: any Llama-like decoder that transformers knows."""

import inspect
import json
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from vidgist.stages.core.errors import ModelError
from vidgist.stages.core.runtime import Blueprint


class Writer(nn.Module):
    def __init__(self, folder: Path, context: int) -> None:
        super().__init__()
        model: Any = AutoModelForCausalLM.from_pretrained(
            folder,
            dtype="auto",
            attn_implementation="sdpa",
            use_safetensors=True,
            trust_remote_code=False,
        )
        self.config = model.config
        self.decoder, self.head = model.base_model, model.get_output_embeddings()
        rotary = getattr(self.decoder, "rotary_emb", None)
        if rotary is None or len(inspect.signature(rotary.forward).parameters) != 2:
            raise ModelError(f"a writer must be Llama-like, and {self.config.model_type} is not")
        self.decoder.rotary_emb = _RotaryTable(rotary, context)

    def forward(self, ids: Tensor, positions: Tensor, mask: Tensor, *past: Tensor) -> Any:
        """The logits after the last token, and the longer cache. `mask` is additive and 4-D."""
        cache = _Cache(list(past))
        hidden = self.decoder(
            input_ids=ids, position_ids=positions, attention_mask=mask, cache=cache, use_cache=True
        ).last_hidden_state
        scale = getattr(self.config, "logits_scaling", 1)
        return self.head(hidden[:, -1:]) / scale, *cache.tensors


class _RotaryTable(nn.Module):
    """Looks the angles up, because bfloat16 cannot even count positions past 256."""

    cos: Tensor
    sin: Tensor

    def __init__(self, rotary: nn.Module, context: int) -> None:
        super().__init__()
        cos, sin = rotary(torch.zeros(1), torch.arange(context)[None])
        self.register_buffer("cos", cos[0])
        self.register_buffer("sin", sin[0])

    def forward(self, _: Tensor, position_ids: Tensor) -> tuple[Tensor, Tensor]:
        look_up = nn.functional.embedding
        return look_up(position_ids, self.cos), look_up(position_ids, self.sin)


class _Cache:
    """All that attention asks of a cache, over plain tensors that can be traced."""

    def __init__(self, tensors: list[Tensor]) -> None:
        self.tensors = tensors

    def update(self, keys: Tensor, values: Tensor, layer: int, *_: Any, **__: Any) -> list[Tensor]:
        for index, new in enumerate((keys, values), start=2 * layer):
            self.tensors[index] = torch.cat([self.tensors[index], new], dim=2)
        return self.tensors[2 * layer : 2 * layer + 2]


def blueprint(folder: Path, context: int) -> Blueprint:
    writer = Writer(folder, context)
    config = writer.config
    heads = getattr(config, "num_key_value_heads", None) or config.num_attention_heads
    size = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
    ids = torch.ones(2, 3, dtype=torch.long)
    return Blueprint(
        writer,
        example={"ids": ids, "positions": ids.clone(), "mask": torch.zeros(2, 1, 3, 8)},
        dynamic_axes={"mask": (0, 2, 3)},
        cache=[torch.zeros(2, heads, 5, size) for _ in range(2 * config.num_hidden_layers)],
    )


def save_chat_layout(destination: Path, folder: Path, context: int) -> None:
    """Write down the tokenizer and the template's tokens before each turn of a short chat."""
    config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    tokenizer: Any = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    window = getattr(config, "sliding_window", None) or context
    if min(window, getattr(config, "max_position_embeddings", context)) < context:
        raise ModelError(f"a writer must be able to read {context} tokens at once")
    place = "REQUEST-GOES-HERE"
    chat = tokenizer.apply_chat_template(
        [{"role": role, "content": place} for role in ("system", "user", "assistant", "user")],
        tokenize=False,
        add_generation_prompt=True,
        enable_thinking=False,
    )
    before = [tokenizer.encode(part, add_special_tokens=False) for part in chat.split(place)]
    special = [index for index, token in tokenizer.added_tokens_decoder.items() if token.special]
    layout = {"before": before, "stops": [tokenizer.eos_token_id, *special]}
    (destination / "chat.json").write_text(json.dumps(layout), "utf-8")
    tokenizer.backend_tokenizer.save(str(destination / "tokenizer.json"))
