"""Greedy replies from a local chat model, several at a time."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from vidgist.stages.core import hub, paging, prepared, progress, runtime
from vidgist.stages.core.errors import ModelError
from vidgist.stages.summarize.request import Request

CONTEXT = 2048
"""The most tokens in a request and its reply together."""

_FILES = ["*.safetensors", "*.json", "*.jinja", "tokenizer.model", "merges.txt"]
_NETWORK = "vidgist.stages.networks.writer"
_BATCH_TOKENS = 5000
"""A batch's prompts are read in one step, so this bounds the memory for activations."""
_BATCH_ROWS = 16
_TOKENS_PER_WRITTEN = 7
"""A step of writing, whatever its batch, costs about as much as reading this many tokens."""
_PAIRS_PER_TOKEN = 300
"""Attending from a token to this many cached ones costs as much as reading one more."""
_FAVOUR = 2.0
_TERSENESS = 2.0
_MARKS = (*'.,:;-%()[]"\n', '."', '",', "].", "],")
_ENDINGS = ("s", "es", "ed", "ing", "'s", "'t")

_LARGE_BYTES = 4e9
"""From this size a model's weights are kept in 4 bits. A smaller model loses too much by that."""


@dataclass(slots=True)
class _Reply:
    request: Request
    tokens: list[int]
    text: str
    is_done: bool = False


class Chat:
    def __init__(self, model: str, device: str) -> None:
        _require_chat_model(model)
        folder = hub.fetch(model, _FILES)
        job = prepared.Job(f"{_NETWORK}:save_chat_layout", (folder, CONTEXT))
        (saved,) = prepared.prepare(job)
        self._layout = json.loads((saved / "chat.json").read_text("utf-8"))
        self._tokenizer = Tokenizer.from_file(str(saved / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        # "<|im_end|>" in a transcript is then spelled out like any other text.
        self._tokenizer.encode_special_tokens = True
        self._marks = self.encode("a,")[-1], self.encode("a.")[-1]
        is_large = sum(file.stat().st_size for file in folder.glob("*.safetensors")) > _LARGE_BYTES
        precision: runtime.Precision = "int4-weights" if is_large else "int8-weights"
        network = runtime.Network(
            f"{_NETWORK}:blueprint", (folder, CONTEXT), precision, 2, runtime.IN_GROUPS
        )
        self._runner = runtime.load(network, device)
        _warm_up(self._runner)

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def prompt(self, request: Request) -> list[int]:
        system, user, assistant, user_again, reply = self._layout["before"]
        turns = [text for example in request.examples for text in example]
        parts = (request.instruction, *turns, request.text, request.opening)
        frames = (system, user, *[assistant, user_again] * len(request.examples))
        framed = zip((*frames, reply), parts, strict=True)
        return [token for frame, part in framed for token in (*frame, *self.encode(part))]

    def reply(self, requests: Sequence[Request], label: str) -> list[str]:
        """Each reply with its opening, and with "…" if it was cut short.

        A request too long for the model gets an empty reply. `label` names the work on display.
        """
        if not requests:
            return []
        prompts = [self.prompt(request) for request in requests]
        fitting = [i for i, r in enumerate(requests) if len(prompts[i]) + r.max_tokens <= CONTEXT]
        replies: dict[int, str] = {}
        with progress.task(label) as update:
            for batch in _batches(requests, prompts, fitting):
                texts = self._generate([requests[i] for i in batch], [prompts[i] for i in batch])
                replies.update(zip(batch, texts, strict=True))
                update(len(replies), len(requests))
        return [replies.get(index, "") for index in range(len(requests))]

    def _leaning(self, request: Request, size: int) -> NDArray[np.float32]:
        """What is added to each token's score."""
        leaning = np.zeros(size, np.float32)
        if request.favoured_words:
            spellings = [space + word for word in request.favoured_words for space in ("", " ")]
            spellings += [*_MARKS, *(f" {mark}" for mark in _MARKS), *_ENDINGS]
            leaning[[token for text in spellings for token in self.encode(text)]] = _FAVOUR
            leaning[self._layout["stops"]] = _FAVOUR
        leaning[self._whole_tokens(f" {word}" for word in request.avoided_words)] = -np.inf
        return leaning

    def _whole_tokens(self, texts: Iterable[str]) -> list[int]:
        return [tokens[0] for tokens in map(self.encode, texts) if len(tokens) == 1]

    def _generate(self, requests: Sequence[Request], prompts: Sequence[list[int]]) -> list[str]:
        replies = [_Reply(r, self.encode(r.opening), r.opening) for r in requests]
        rows = list(range(len(requests)))
        with self._runner.session() as session:
            logits, real = _read(session, prompts)
            for row, request in enumerate(requests):
                logits[row, [self.encode(f" {word}")[0] for word in request.next_words]] += 1000
                if not request.opening:
                    logits[row, self._whole_tokens(request.avoided_words)] = -np.inf
            leanings = [self._leaning(request, logits.shape[1]) for request in requests]
            while True:
                for scores, index in zip(logits, rows, strict=True):
                    if not replies[index].is_done:
                        self._extend(replies[index], scores + leanings[index])
                going = [row for row, index in enumerate(rows) if not replies[index].is_done]
                if not going:
                    return [reply.text for reply in replies]
                # Dropping a row copies the whole cache, so finished ones ride along for a while.
                if len(going) <= len(rows) / 2:
                    session.keep(going)
                    rows, real = [rows[row] for row in going], real[going]
                real = np.pad(real, ((0, 0), (0, 1)), constant_values=True)
                following = np.array([replies[index].tokens[-1:] or [0] for index in rows])
                logits = _advance(session, following, real)

    def _extend(self, reply: _Reply, scores: NDArray[np.float32]) -> None:
        request, token = reply.request, int(scores.argmax())
        comma, stop = self._marks
        if request.is_terse and token == comma and scores[stop] > scores[comma] - _TERSENESS:
            token = stop
        if token in self._layout["stops"]:
            reply.is_done = True
            return
        reply.tokens.append(token)
        reply.text = self._tokenizer.decode(reply.tokens)
        reply.is_done = request.is_finished(reply.text)
        if not reply.is_done and len(reply.tokens) >= request.max_tokens:
            reply.text, reply.is_done = f"{reply.text}…", True


@cache
def _warm_up(runner: runtime.Runner) -> None:
    with runner.session() as session:
        paging.warm_up(partial(_read, session, [[0]]))


def _require_chat_model(model: str) -> None:
    """Looks at the small files, before gigabytes of weights are downloaded."""
    names = ["tokenizer_config.json", "chat_template.jinja"]
    settings, template = (hub.fetch(model, names) / name for name in names)
    if not (template.exists() or (settings.exists() and b"chat_template" in settings.read_bytes())):
        raise ModelError(f"The model {model} has no chat template: a chat model is needed.")


def _batches(
    requests: Sequence[Request], prompts: Sequence[list[int]], indexes: Sequence[int]
) -> Iterator[list[int]]:
    """Prompts go together unless their padding would cost more than a batch of their own."""
    waiting = sorted(indexes, key=lambda index: -len(prompts[index]))
    while waiting:
        longest = len(prompts[waiting[0]])
        most = min(max(_BATCH_TOKENS // longest, 1), _BATCH_ROWS)
        size = math.ceil(len(waiting) / math.ceil(len(waiting) / most))
        for row, index in enumerate(waiting[:size]):
            padding = (longest - len(prompts[index])) * (size - row)
            if padding > _TOKENS_PER_WRITTEN * requests[index].max_tokens:
                size = row
                break
        yield waiting[:size]
        waiting = waiting[size:]


def _read(
    session: runtime.Session, prompts: Sequence[list[int]]
) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Feed the prompts, and their common start only once. Padding goes after that start."""
    width, shared = max(map(len, prompts)), _shared_start(prompts)
    if shared:
        _read(session, [prompts[0][:shared]])
        session.keep([0] * len(prompts))
    ids = np.array([p[:shared] + [-1] * (width - len(p)) + p[shared:] for p in prompts])
    real = ids >= 0
    return _advance(session, ids[:, shared:].clip(0), real), real


def _shared_start(prompts: Sequence[list[int]]) -> int:
    """How many tokens to read once for all. Attention is much faster while the cache is empty."""
    alike = takewhile(lambda tokens: len(set(tokens)) == 1, zip(*prompts, strict=False))
    shared = min(len(list(alike)), min(map(len, prompts)) - 1)
    rows, width = len(prompts), max(map(len, prompts))
    saved = (rows - 1) * shared * _PAIRS_PER_TOKEN
    return shared if saved > rows * (width - shared) * width else 0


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
