"""Builds a network from a hub encoder, and saves and loads it."""

import math
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from vidgist.stages.core import hub
from vidgist.stages.core.errors import ModelError, SettingsError
from vidgist.stages.networks.bertsum.abstractive import Abstractor
from vidgist.stages.networks.bertsum.config import (
    CONFIG_FILE,
    TOKENIZER_FILE,
    WEIGHTS_FILE,
    Architecture,
    Config,
    Decoding,
    Specials,
)
from vidgist.stages.networks.bertsum.extractive import Extractor, Matcher

Model = Extractor | Abstractor | Matcher

_CLASSES: dict[str, type[Model]] = {"ext": Extractor, "abs": Abstractor, "matchsum": Matcher}
_ENCODER_FILES = [
    "model*.safetensors",
    "model*.json",
    "config.json",
    "*token*.json",
    "vocab.*",
    "merges.txt",
    "*.model",
]
_DROPOUTS = ("hidden_dropout_prob", "attention_probs_dropout_prob", "dropout", "attention_dropout")
_STEPS = ".steps"


def configure(model: Architecture, decoding: Decoding) -> tuple[Config, Tokenizer]:
    folder = hub.fetch(model.pretrained, _ENCODER_FILES)
    try:
        settings: Any = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        tokenizer: Any = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise ModelError(f"The encoder {model.pretrained} cannot be loaded: {cause}") from None
    ids = [getattr(tokenizer, f"{name}_token_id") for name in ("pad", "cls", "sep", "mask", "unk")]
    if settings.is_encoder_decoder or None in ids:
        raise SettingsError(f"{model.pretrained} is not a BERT-like encoder.")
    # RoBERTa's positions start after its padding token.
    longest = settings.max_position_embeddings - (2 if ids[0] == 1 else 0)
    if model.window > longest:
        raise SettingsError(f"The window of {model.pretrained} is at most {longest} tokens.")
    if (model.encoder_layers or 0) > settings.num_hidden_layers:
        raise SettingsError(f"{model.pretrained} has only {settings.num_hidden_layers} layers.")
    settings.num_hidden_layers = model.encoder_layers or settings.num_hidden_layers
    settings.update({name: model.encoder_dropout for name in _DROPOUTS if hasattr(settings, name)})
    specials = Specials(**dict(zip(Specials.model_fields, ids, strict=True)))
    encoder = {**settings.to_diff_dict(), "model_type": settings.model_type}
    config = Config(model=model, decoding=decoding, specials=specials, encoder=encoder)
    return config, tokenizer.backend_tokenizer


def untrained(config: Config) -> Model:
    """The pretrained encoder under a new head."""
    model = _CLASSES[config.model.kind](config)
    model.load_state_dict(_pretrained(config), strict=False)
    return model


def save(model: Model, config: Config, tokenizer: Tokenizer, folder: Path) -> None:
    weights = {name: weight.detach().cpu() for name, weight in model.named_parameters()}
    if config.compact:
        start = _pretrained(config)
        config = config.model_copy(update={"base": _checksum(start)})
        trained = [name for name, weight in model.named_parameters() if weight.requires_grad]
        weights = _quantized({name: weights[name] - start.get(name, 0) for name in trained})
    folder.mkdir(parents=True, exist_ok=True)
    save_file(
        {name: weight.contiguous() for name, weight in weights.items()}, folder / WEIGHTS_FILE
    )
    (folder / TOKENIZER_FILE).write_text(tokenizer.to_str(), "utf-8")
    (folder / CONFIG_FILE).write_text(config.model_dump_json(), "utf-8")


def load(folder: Path) -> tuple[Model, Config]:
    config = Config.read(folder)
    model = _CLASSES[config.model.kind](config)
    try:
        weights = load_file(folder / WEIGHTS_FILE)
    except SafetensorError:
        raise ModelError(f"The weights in {folder} are damaged.") from None
    if config.compact:
        start = _pretrained(config)
        if not math.isclose(_checksum(start), config.base or 0, rel_tol=1e-7):
            raise ModelError(f"{config.model.pretrained} has changed since {folder} was trained.")
        weights = start | {
            name: change + start.get(name, 0) for name, change in _widened(weights).items()
        }
    if any(name not in weights for name, _ in model.named_parameters()):
        raise ModelError(f"The weights in {folder} do not belong to its {CONFIG_FILE}.")
    model.load_state_dict(weights, strict=False)
    return model.eval(), config


def _pretrained(config: Config) -> dict[str, Tensor]:
    """Every weight that starts from the hub's encoder."""
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    bert = AutoModel.from_pretrained(
        hub.fetch(config.model.pretrained, _ENCODER_FILES),
        dtype=torch.float32,
        use_safetensors=True,
        trust_remote_code=False,
    )
    weights = {f"encoder.bert.{name}": weight for name, weight in bert.state_dict().items()}
    if config.model.kind == "abs":
        table = bert.get_input_embeddings().weight.detach()
        weights["words.weight"] = table[list(config.output_tokens or range(len(table)))]
    return weights


def _checksum(weights: dict[str, Tensor]) -> float:
    # A pooler that the hub's file lacks is made up at random.
    used = (w for name, w in weights.items() if "pooler" not in name and w.is_floating_point())
    return sum(float(weight.abs().sum(dtype=torch.float64)) for weight in used)


def _quantized(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    stored = {}
    for name, weight in weights.items():
        if weight.dim() == 2:
            steps = stored[name + _STEPS] = (
                weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            )
            weight = (weight / steps).round().to(torch.int8)
        stored[name] = weight
    return stored


def _widened(stored: dict[str, Tensor]) -> dict[str, Tensor]:
    return {
        name: weight * stored.get(name + _STEPS, 1)
        for name, weight in stored.items()
        if not name.endswith(_STEPS)
    }
