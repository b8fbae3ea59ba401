"""Summaries by an encoder-decoder such as BART, PEGASUS, T5 or LED, through transformers."""

import json
import re
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from vidgist.stages.core import hub, progress
from vidgist.stages.core.devices import choose_device
from vidgist.stages.core.errors import InputError, ModelError

_SMALL_FILES = ["*.json", "*.model", "merges.txt", "vocab.txt"]
_USUAL_WINDOW = 512
_WINDOW_KEYS = ("max_encoder_position_embeddings", "max_position_embeddings", "n_positions")
_REPLY_KEYS = ("max_decoder_position_embeddings", "max_position_embeddings")
_TOKENS_PER_WORD = 1.3
_BATCH_TOKENS = 4096
_BATCH_ROWS = 16
_SENTENCE_END = re.compile(r"[.?!][\"'”’)]*(?=\s|$)")


def is_seq2seq(model: str) -> bool:
    """Looks only at the configuration, before any weights are downloaded."""
    return bool(_read_config(model).get("is_encoder_decoder"))


def rewrite(texts: Sequence[str], model: str, device: str, words: int) -> list[str]:
    """A summary of about `words` words for each text. A long text is read in several windows."""
    if not any(text.strip() for text in texts):
        return ["" for _ in texts]
    writer = load(model, device)
    windows = [writer.windows(text) for text in texts]
    inputs = [ids for parts in windows for ids in parts]
    lengths = [max(words // len(parts), 1) for parts in windows for _ in parts]
    written = iter(writer.generate(inputs, lengths))
    return [" ".join(filter(None, islice(written, len(parts)))) for parts in windows]


def load(model: str, device: str) -> "Seq2Seq":
    """The model, loaded once a process."""
    try:
        folder = hub.fetch(model, [*_SMALL_FILES, "model*.safetensors"])
    except ModelError:
        # PEGASUS and PRIMERA were published before safetensors.
        folder = hub.fetch(model, [*_SMALL_FILES, "pytorch_model*.bin"])
    changed = max((file.stat().st_mtime_ns for file in folder.iterdir()), default=0)
    return _load(model, folder, changed, choose_device(device))


@cache
def _load(model: str, folder: Path, changed: int, device: str) -> "Seq2Seq":
    return Seq2Seq(model, folder, device)


class Seq2Seq:
    def __init__(self, model: str, folder: Path, device: str) -> None:
        config = _read_config(model)
        self.network, self.tokenizer = _load_pretrained(model, folder, device)
        self.is_led = config.get("model_type") == "led"
        self.window: int = _first_of(config, _WINDOW_KEYS) or _USUAL_WINDOW
        """The most tokens in an input."""
        self.longest_reply: int = _first_of(config, _REPLY_KEYS) or self.window
        task = (config.get("task_specific_params") or {}).get("summarization", {})
        self._prefix = task.get("prefix", "summarize: " if "t5" in config["model_type"] else "")
        self._search = {"num_beams": task["num_beams"]} if "num_beams" in task else {}

    def windows(self, text: str) -> list[list[int]]:
        """The whole text as inputs that fit, halved at sentence ends as often as it takes."""
        if not (text := text.strip()):
            return []
        for special in self.tokenizer.all_special_tokens:  # "</s>" in a transcript is just text.
            text = text.replace(special, f"{special[0]} {special[1:]}")
        ids = self.tokenizer(self._prefix + text, verbose=False)["input_ids"]
        if len(ids) <= self.window or len(text) == 1:
            return [ids]
        cut = _near_middle(text)
        return [*self.windows(text[:cut]), *self.windows(text[cut:])]

    def generate(
        self,
        inputs: Sequence[list[int]],
        words: int | Sequence[int],
        global_tokens: Collection[int] = (),
    ) -> list[str]:
        """A summary of each input. LED attends globally to the first token and `global_tokens`."""
        if (longest := max(map(len, inputs), default=0)) > self.window:
            raise InputError(f"The model reads {self.window} tokens at once, not {longest}.")
        wanted = [words] * len(inputs) if isinstance(words, int) else words
        limits = [self._limits(len(ids), count) for ids, count in zip(inputs, wanted, strict=True)]
        waiting = deque(sorted(range(len(inputs)), key=lambda i: (limits[i], -len(inputs[i]))))
        texts: dict[int, str] = {}
        with progress.task("Writing the summary") as update:
            while waiting:
                batch = [first := waiting.popleft()]
                rows = min(_BATCH_TOKENS // len(inputs[first]), _BATCH_ROWS)
                while waiting and len(batch) < rows and limits[waiting[0]] == limits[first]:
                    batch.append(waiting.popleft())
                written = self._write([inputs[i] for i in batch], *limits[first], global_tokens)
                texts.update(zip(batch, written, strict=True))
                update(len(texts), len(inputs))
        return [texts[index] for index in range(len(inputs))]

    def _limits(self, input_tokens: int, words: int) -> tuple[int, int]:
        """The fewest and most tokens to write. Made to say more than it read, a model invents."""
        tokens = words * _TOKENS_PER_WORD
        most = min(round(1.4 * tokens) + 16, self.longest_reply - 1)
        # In steps of 16, so that short inputs can still share a batch.
        return min(round(0.7 * tokens), input_tokens // 32 * 16, most // 2), most

    def _write(
        self, inputs: list[list[int]], least: int, most: int, global_tokens: Collection[int]
    ) -> list[str]:
        import torch

        padded = self.tokenizer.pad({"input_ids": inputs}, return_tensors="pt", verbose=False)
        ids = padded["input_ids"]
        if self.is_led:
            is_global = torch.isin(ids, torch.tensor(list(global_tokens), dtype=ids.dtype))
            is_global[:, 0] = True
            padded["global_attention_mask"] = is_global.long()
        with quietly():
            rows = self.network.generate(
                **padded.to(self.network.device),
                **self._search,
                min_new_tokens=least,
                max_new_tokens=most,
                do_sample=False,
                no_repeat_ngram_size=3,
                num_return_sequences=1,
            )
        texts = self.tokenizer.batch_decode(rows, skip_special_tokens=True)
        lengths = (rows[:, 1:] != self.tokenizer.pad_token_id).sum(dim=1).tolist()
        return [_tidy(text, length >= most) for text, length in zip(texts, lengths, strict=True)]


def _read_config(model: str) -> dict[str, Any]:
    try:
        return dict(json.loads((hub.fetch(model, ["config.json"]) / "config.json").read_bytes()))
    except FileNotFoundError:
        raise ModelError(f"The model {model} has no config.json.") from None
    except (ValueError, TypeError):
        raise ModelError(f"The config.json of the model {model} is damaged.") from None


def _first_of(config: dict[str, Any], keys: Sequence[str]) -> int | None:
    return next(filter(None, map(config.get, keys)), None)


def _load_pretrained(model: str, folder: Path, device: str) -> tuple[Any, Any]:
    if not any(any(folder.glob(name)) for name in ("tokenizer.json", "*.model", "vocab.*")):
        raise ModelError(f"The model {model} lacks its tokenizer's files.")
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    try:
        with progress.task("Loading the writer"), quietly():
            tokenizer: Any = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            # T5 overflows in float16. `weights_only` lets a .bin file hold tensors and no code.
            network, report = AutoModelForSeq2SeqLM.from_pretrained(
                folder,
                dtype="float32",
                weights_only=True,
                trust_remote_code=False,
                output_loading_info=True,
            )
            network.to(device)
    except Exception as error:  # transformers has no error class of its own.
        cause = re.split(r"\n|\. ", str(error).strip())[0].rstrip(".") or type(error).__name__
        raise ModelError(f"The model {model} cannot be loaded: {cause}.") from error
    # Missing weights are made up at random. Only PEGASUS's positions are meant to be computed.
    if any("embed_positions" not in name for name in report["missing_keys"]):
        raise ModelError(f"The model {model} lacks some of its weights.")
    return network, tokenizer


@contextmanager
def quietly() -> Iterator[None]:
    """Keeps the warnings and progress bars of transformers off the terminal."""
    from transformers.utils import logging

    library: Any = logging
    level, had_bars = library.get_verbosity(), library.is_progress_bar_enabled()
    library.set_verbosity_error()
    library.disable_progress_bar()
    try:
        yield
    finally:
        library.set_verbosity(level)
        if had_bars:
            library.enable_progress_bar()


def _near_middle(text: str) -> int:
    """A sentence's end in the middle half of `text`, or else a space there."""
    middle = len(text) // 2
    for pattern in (_SENTENCE_END, re.compile(r"\s")):
        ends = (found.end() for found in pattern.finditer(text))
        if near := [end for end in ends if abs(end - middle) <= middle / 2]:
            return min(near, key=lambda end: abs(end - middle))
    return middle


def _tidy(text: str, is_cut: bool) -> str:
    """PEGASUS writes a line break as <n>, and models of the news set their full stops apart."""
    text = re.sub(r" (?=[.,?!](?: |$))", "", " ".join(text.replace("<n>", " ").split()))
    if not is_cut or not text:
        return text
    ends = [found.end() for found in _SENTENCE_END.finditer(text)]
    return text[: ends[-1]] if ends else f"{text}…"
