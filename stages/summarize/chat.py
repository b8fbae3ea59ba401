"""Greedy replies from a local chat model, several at a time."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from vidgist.stages.core import hub, prepared, progress, runtime
from vidgist.stages.core.errors import ModelError
from vidgist.stages.core.paging import release_file_pages

CONTEXT = 2048
"""The most tokens in a request and its reply together."""

_FILES = ["*.safetensors", "*.json", "*.jinja", "tokenizer.model", "merges.txt"]
_NETWORK = "vidgist.stages.networks.writer"
_BATCH_TOKENS = 3072
_BATCH_ROWS = 16
_TOKENS_PER_STEP = 512
"""Requests are read in steps of this size, which bounds the memory for activations."""

# With float32, OpenVINO multiplies in 8 bits, which is faster than bfloat16. Groups of more than
# 128 activations gain nothing.
_OPENVINO = (("INFERENCE_PRECISION_HINT", "f32"), ("DYNAMIC_QUANTIZATION_GROUP_SIZE", "128"))


@dataclass(frozen=True, slots=True)
class Request:
    instruction: str
    text: str
    opening: str
    """The first words of the reply, which the model continues."""
    max_tokens: int
    is_finished: Callable[[str], bool]
    """Given the reply so far, whether to stop."""
    next_words: tuple[str, ...] = ()
    """If there are any, the opening goes on with one of these."""


class Chat:
    def __init__(self, model: str, device: str) -> None:
        _require_chat_model(model)
        folder = hub.fetch(model, _FILES)
        job = prepared.Job(f"{_NETWORK}:save_chat_format", (folder, CONTEXT))
        (saved,) = prepared.prepare(job)
        self._layout = json.loads((saved / "chat.json").read_text("utf-8"))
        self._tokenizer = Tokenizer.from_file(str(saved / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        # "<|im_end|>" in a transcript is then spelled out like any other text.
        self._tokenizer.encode_special_tokens = True
        network = runtime.Network(
            f"{_NETWORK}:blueprint", (folder, CONTEXT), "int8-weights", openvino_options=_OPENVINO
        )
        self._runner = runtime.load(network, device)
        # One token makes the runtime copy every weight, after which the file can be let go.
        with self._runner.session() as session:
            _read(session, [[0]])
        release_file_pages(network.export_job().folder())

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def prompt(self, request: Request) -> list[int]:
        parts = (request.instruction, request.text, request.opening)
        framed = zip(self._layout["before"], parts, strict=True)
        return [token for frame, part in framed for token in (*frame, *self.encode(part))]

    def reply(self, requests: Sequence[Request], label: str) -> list[str]:
        """Each reply with its opening, and with "…" if it was cut short.

        A request too long for the model gets an empty reply. `label` names the work on display.
        """
        if not requests:
            return []
        prompts = [self.prompt(request) for request in requests]
        fitting = [i for i, r in enumerate(requests) if len(prompts[i]) + r.max_tokens <= CONTEXT]
        waiting = sorted(fitting, key=lambda index: -len(prompts[index]))
        replies: dict[int, str] = {}
        with progress.task(label) as update:
            while waiting:
                size = min(max(_BATCH_TOKENS // len(prompts[waiting[0]]), 1), _BATCH_ROWS)
                batch, waiting = waiting[:size], waiting[size:]
                texts = self._generate([requests[i] for i in batch], [prompts[i] for i in batch])
                replies.update(zip(batch, texts, strict=True))
                update(len(replies), len(requests))
        return [replies.get(index, "") for index in range(len(requests))]

    def _generate(self, requests: Sequence[Request], prompts: Sequence[list[int]]) -> list[str]:
        written = [self.encode(request.opening) for request in requests]
        texts = [request.opening for request in requests]
        active = list(range(len(requests)))
        with self._runner.session() as session:
            logits, real = _read(session, prompts)
            for row, request in enumerate(requests):
                allowed = [self.encode(f" {word}")[0] for word in request.next_words]
                logits[row, allowed] += 1000
            while True:
                following = logits.argmax(axis=1)
                unfinished = []
                for row, (index, token) in enumerate(zip(active, following.tolist(), strict=True)):
                    if token in self._layout["stops"]:
                        continue
                    request = requests[index]
                    written[index].append(token)
                    texts[index] = self._tokenizer.decode(written[index])
                    if len(written[index]) >= request.max_tokens:
                        texts[index] += "…"
                    elif not request.is_finished(texts[index]):
                        unfinished.append(row)
                if not unfinished:
                    return texts
                if len(unfinished) < len(active):
                    session.keep(unfinished)
                    active = [active[row] for row in unfinished]
                real = np.pad(real[unfinished], ((0, 0), (0, 1)), constant_values=True)
                logits = _advance(session, following[unfinished, None], real)


def _require_chat_model(model: str) -> None:
    """Looks at the small files, before gigabytes of weights are downloaded."""
    names = ["tokenizer_config.json", "chat_template.jinja"]
    settings, template = (hub.fetch(model, names) / name for name in names)
    if not (template.exists() or (settings.exists() and b"chat_template" in settings.read_bytes())):
        raise ModelError(f"The model {model} has no chat template: a chat model is needed.")


def _read(
    session: runtime.Session, prompts: Sequence[list[int]]
) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Feed the prompts, and their common start only once. Padding goes after that start."""
    shared = 0
    if len(prompts) > 1:
        alike = takewhile(lambda tokens: len(set(tokens)) == 1, zip(*prompts, strict=False))
        shared = min(len(list(alike)), min(map(len, prompts)) - 1)
    if shared:
        _read(session, [prompts[0][:shared]])
        session.keep([0] * len(prompts))
    width = max(map(len, prompts))
    ids = np.array([p[:shared] + [-1] * (width - len(p)) + p[shared:] for p in prompts])
    real = ids >= 0
    step = _TOKENS_PER_STEP // len(prompts)
    for end in range(shared + step, width + step, step):
        logits = _advance(session, ids[:, end - step : end].clip(0), real[:, :end])
    return logits, real


def _advance(
    session: runtime.Session, ids: NDArray[np.int64], real: NDArray[np.bool_]
) -> NDArray[np.float32]:
    """Feed `ids` and score each row's next token. `real` is False at padding, in all fed so far."""
    new, total = ids.shape[1], real.shape[1]
    columns, rows = np.arange(total), np.arange(total - new, total)[:, None]
    # Padding attends to itself, so that no row of the softmax is empty.
    visible = (real[:, None, None, :] & (columns <= rows)) | (columns == rows)
    positions = np.maximum(real.cumsum(axis=1)[:, -new:] - 1, 0)
    mask = np.where(visible, np.float32(0), np.float32(-30_000))
    (logits,) = session.run(ids=ids, positions=positions, mask=mask)
    return logits[:, -1]
