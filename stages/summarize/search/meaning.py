"""Compares texts by what they mean, with a small sentence encoder."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from vidgist.stages.core import hub, runtime

ENCODER_MODEL = "sentence-transformers/all-MiniLM-L6-v2"

Vectors = NDArray[np.float32]

_BATCH = 16
_MOST_REMEMBERED = 20_000
"""Vectors are kept, so that a second question about a recording costs little."""
_MOST_TOKENS = 512
"""Callers give a hundred words at most, so only a text of gibberish reaches this."""


class Encoder:
    def __init__(self, device: str) -> None:
        folder = hub.fetch(ENCODER_MODEL, ["model.safetensors", "config.json", "tokenizer.json"])
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True
        blueprint = "vidgist.stages.networks.embedder:blueprint"
        self._runner = runtime.load(runtime.Network(blueprint, (folder,), "int8-dynamic"), device)
        self._known: dict[str, Vectors] = {}

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each of one or more texts."""
        if len(self._known) > _MOST_REMEMBERED:
            self._known = {}
        known = self._known
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, self._encode(new), strict=True))
        return np.array([known[text] for text in texts])

    def _encode(self, texts: Sequence[str]) -> Vectors:
        rows = [self._tokenizer.encode(text).ids for text in texts]
        order = np.argsort([len(row) for row in rows], kind="stable")
        batches = []
        for first in range(0, len(rows), _BATCH):
            batch = [rows[index] for index in order[first : first + _BATCH]]
            mask = np.arange(len(batch[-1])) < np.array([[len(row)] for row in batch])
            ids = np.zeros(mask.shape, np.int64)
            ids[mask] = np.concatenate(batch)
            batches.append(self._runner.run(ids=ids, mask=mask.astype(np.int64))[0])
        vectors = np.concatenate(batches)[np.argsort(order)]
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)

    def rarity(self, word: str) -> float:
        """From near 0 for English's commonest words to 1: the vocabulary is in order of use."""
        pieces = self._tokenizer.encode(word, add_special_tokens=False).ids
        if len(pieces) != 1:
            return 1.0
        commonest = self._tokenizer.token_to_id("the") or 0
        size = self._tokenizer.get_vocab_size()
        return math.log1p(max(pieces[0] - commonest, 0) / 100) / math.log1p(size / 100)


@cache
def load_encoder(device: str) -> Encoder:
    return Encoder(device)
