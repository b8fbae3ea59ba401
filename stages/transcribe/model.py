"""A Whisper model, loaded: its networks, its tokens and its audio features."""

import json
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from tokenizers import Tokenizer

from vidgist.stages.core import hub, prepared, runtime
from vidgist.stages.core.audio import SAMPLE_RATE
from vidgist.stages.core.devices import choose_device
from vidgist.stages.core.errors import ModelError
from vidgist.stages.transcribe.languages import NAMES

NETWORKS = "vidgist.stages.networks.whisper"
VERSION = 2
FILES = ["model.safetensors", "model-*-of-*.safetensors", "*.json", "merges.txt"]
SIZES = re.compile(r"(tiny|base|small|medium)(\.en)?|large(-v2|-v3|-v3-turbo)?")
ALIASES = {"turbo": "large-v3-turbo", "large": "large-v3"}

WINDOW_SAMPLES = 30 * SAMPLE_RATE
FFT_SIZE, HOP = 400, 160
POSITION_SECONDS = 2 * HOP / SAMPLE_RATE
"""The step between the encoder's positions, and between timestamp tokens."""


@dataclass(frozen=True, slots=True)
class Encoded:
    """The encoder's output for some windows."""

    audio: NDArray[np.int8]
    levels: NDArray[np.float32]

    def __getitem__(self, rows: list[int]) -> "Encoded":
        return Encoded(self.audio[rows], self.levels[rows])


class Tokens:
    def __init__(self, file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(file))
        self._tokenizer.encode_special_tokens = True  # "<|en|>" in a user's text stays text.
        find: Any = self._tokenizer.token_to_id
        self.end: int = find("<|endoftext|>")
        self.start: int = find("<|startoftranscript|>")
        self.previous: int = find("<|startofprev|>")
        self.transcribe: int = find("<|transcribe|>")
        self.translate: int = find("<|translate|>")
        self.no_speech: int = find("<|notimestamps|>") - 1
        self.first_time: int = find("<|notimestamps|>") + 1
        self.languages: dict[str, int] = {c: t for c in NAMES if (t := find(f"<|{c}|>"))}

    def encode(self, text: str) -> list[int]:
        tokens = self._tokenizer.encode(text, add_special_tokens=False).ids
        return [token for token in tokens if token < self.end]

    def decode(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(tokens)))


class LogMel:
    """Whisper's spectrogram of one window."""

    def __init__(self, filters: NDArray[np.float32]) -> None:
        # Summing the few weights that are not zero spares BLAS, whose threads spin when idle.
        bands, self._bins = np.nonzero(filters)
        self._weights = filters[bands, self._bins][:, None]
        self._band_starts = np.searchsorted(bands, np.arange(len(filters)))
        self._taper = np.hanning(FFT_SIZE + 1)[:-1].astype(np.float32)

    def __call__(self, samples: NDArray[np.float32]) -> NDArray[np.float32]:
        padded = np.pad(
            np.pad(samples, (0, WINDOW_SAMPLES - len(samples))), FFT_SIZE // 2, "reflect"
        )
        spectrum = np.fft.rfft(sliding_window_view(padded, FFT_SIZE)[:-1:HOP] * self._taper)
        power = np.ascontiguousarray((spectrum.real**2 + spectrum.imag**2).T)
        mel = np.add.reduceat(power[self._bins] * self._weights, self._band_starts)
        level = np.log10(np.maximum(mel, 1e-10))
        return np.asarray((np.maximum(level, level.max() - 8) + 4) / 4, np.float32)


class Whisper:
    def __init__(self, folder: Path, device: str, tables: Path) -> None:
        config = _read_config(folder)
        self.english_only: bool = config["vocab_size"] < 51865
        # Turbo and the distilled models kept few decoder layers and were not taught to translate.
        self.translates = (
            not self.english_only and config["decoder_layers"] >= config["encoder_layers"]
        )
        self.batch_size = 8 if device == "cpu" else 32
        self._encoder_batch = 1 if device == "cpu" else self.batch_size
        """One window already fills a processor's matrix units, and stays in its cache."""
        # transformers cannot load two models at once.
        with ThreadPoolExecutor(2 if device == "cpu" else 1) as pool:
            loading = pool.map(partial(runtime.load, device=device), networks(folder))
            self.tokens = Tokens(tables / "tokenizer.json")
            self.log_mel = LogMel(np.load(tables / "mel_filters.npy"))
            self.encoder, self.decoder = loading

    def encode(self, sounds: Sequence[NDArray[np.float32]]) -> Encoded:
        size = self._encoder_batch
        outputs = [
            self.encoder.run(
                mel=np.stack([self.log_mel(sound) for sound in sounds[at : at + size]])
            )
            for at in range(0, len(sounds), size)
        ]
        return Encoded(*map(np.concatenate, zip(*outputs, strict=True)))


def networks(folder: Path) -> tuple[runtime.Network, runtime.Network]:
    return (
        runtime.Network(f"{NETWORKS}:encoder", (folder,), "int8-dynamic", VERSION),
        runtime.Network(
            f"{NETWORKS}:decoder",
            (folder,),
            "int8-weights",
            VERSION,
            held_inputs=("audio", "levels"),
        ),
    )


def fetch_whisper(model: str) -> Path:
    """The folder of a size such as "base", of a name on the hub, or the folder itself."""
    size = ALIASES.get(model.lower(), model.lower())
    folder = hub.fetch(f"openai/whisper-{size}" if SIZES.fullmatch(size) else model, FILES)
    if _read_config(folder).get("model_type") != "whisper":
        raise ModelError(f"The model {model} is not a Whisper model in transformers' format.")
    return folder


def load_whisper(model: str, device: str) -> Whisper:
    folder, device = fetch_whisper(model), choose_device(device)
    exports = [network.export_job() for network in networks(folder) if device == "cpu"]
    tables, *_ = prepared.prepare(
        prepared.Job(f"{NETWORKS}:write_tables", (folder,), VERSION), *exports
    )
    return _load(folder, device, tables)


_load = cache(Whisper)


def _read_config(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / "config.json").read_bytes()))
    except (OSError, ValueError) as error:
        raise ModelError(f"The model in {folder} has no readable config.json.") from error
