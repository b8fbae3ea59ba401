"""Runs the tagger over any number of words, in overlapping windows."""

from base64 import b64decode, b64encode
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache
from itertools import accumulate, groupby, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vidgist.stages.core import hub, progress, runtime
from vidgist.stages.core.transcript import Transcript
from vidgist.stages.tagging.labels import COLUMNS, LABEL_COUNT
from vidgist.stages.tagging.pieces import ENCODER, ENCODER_FILES, FRAME, WINDOW, Pieces

WEIGHTS = Path(__file__).parent / "tagger.safetensors"

_MARGIN = 18
"""Tokens at the edge of a window that serve only as context."""
_TOKENS_A_BATCH = 1024
_LENGTH_STEP = 8


@dataclass(frozen=True, slots=True)
class Tags:
    log_chances: NDArray[np.float16]
    """(words, labels). Each head's labels add up to a chance of 1."""

    def of(self, head: type[IntEnum]) -> NDArray[np.float32]:
        """The log-probability of each label of one head, for each word."""
        return self.log_chances[:, COLUMNS[head]].astype(np.float32)

    def pack(self) -> str:
        return b64encode(self.log_chances.tobytes()).decode()

    @classmethod
    def unpack(cls, packed: str) -> "Tags":
        return cls(np.frombuffer(b64decode(packed), np.float16).reshape(-1, LABEL_COUNT))


def with_tags(transcripts: Sequence[Transcript], device: str) -> list[tuple[Transcript, Tags]]:
    """Each transcript with its tags, which are computed unless an earlier stage left them."""
    missing = [[word.text for word in each.words] for each in transcripts if not each.tags]
    computed = iter(tag_words(missing, device))
    tags = [Tags.unpack(each.tags) if each.tags else next(computed) for each in transcripts]
    return [
        (each if each.tags else replace(each, tags=found.pack()), found)
        for each, found in zip(transcripts, tags, strict=True)
    ]


@cache
def pieces() -> Pieces:
    return Pieces(hub.fetch(ENCODER, ENCODER_FILES))


class _Window(NamedTuple):
    text: int
    tokens: list[int]
    first_word: int
    bounds: list[int]
    """Of the words that this window answers for, among its tokens."""

    @property
    def padded_length(self) -> int:
        # It depends on this window alone, so that its company in a batch changes nothing.
        return -(-len(self.tokens) // _LENGTH_STEP) * _LENGTH_STEP


def tag_words(texts: Sequence[Sequence[str]], device: str) -> list[Tags]:
    logits = [np.zeros((len(words), LABEL_COUNT), np.float32) for words in texts]
    windows = [window for number, words in enumerate(texts) for window in _windows(number, words)]
    if windows:
        network = runtime.Network(
            "vidgist.stages.networks.tagger:blueprint",
            (hub.fetch(ENCODER, ENCODER_FILES), WEIGHTS),
            "int8-weights",
            openvino_options=runtime.IN_GROUPS,
        )
        runner = runtime.load(network, device)
        with progress.task("Reading the transcript") as update:
            done = 0
            for batch in _batches(windows):
                for window, word_logits in zip(batch, _run(runner, batch), strict=True):
                    logits[window.text][window.first_word :][: len(word_logits)] = word_logits
                done += len(batch)
                update(done, len(windows))
    for rows in logits:
        for columns in COLUMNS.values():
            rows[:, columns] -= np.logaddexp.reduce(rows[:, columns], axis=1, keepdims=True)
    return [Tags(rows.astype(np.float16)) for rows in logits]


def _windows(number: int, words: Sequence[str]) -> Iterator[_Window]:
    offsets = [0, *accumulate(len(pieces().of(word)) for word in words)]
    first = 0
    while first < len(words):
        start = bisect_left(offsets, offsets[first] - _MARGIN)
        stop = bisect_right(offsets, offsets[start] + WINDOW - FRAME) - 1
        if stop == len(words):
            # A sign-off needs what leads up to it, however few words are left.
            start = min(start, bisect_left(offsets, offsets[stop] - WINDOW // 2))
            last = stop
        else:
            last = bisect_right(offsets, offsets[stop] - _MARGIN) - 1
        tokens, bounds = pieces().frame(
            words[start:stop], opens=start == 0, closes=stop == len(words)
        )
        yield _Window(number, tokens, first, bounds[first - start : last - start + 1])
        first = last


def _batches(windows: list[_Window]) -> Iterator[list[_Window]]:
    by_length = sorted(windows, key=lambda window: window.padded_length)
    for length, alike in groupby(by_length, lambda window: window.padded_length):
        while batch := list(islice(alike, _TOKENS_A_BATCH // length)):
            yield batch


def _run(runner: runtime.Runner, batch: list[_Window]) -> Iterator[NDArray[np.float32]]:
    """For each window, the mean logits of each word's tokens."""
    tokens = np.zeros((len(batch), batch[0].padded_length), np.int64)
    positions = np.zeros_like(tokens)
    for row, window in enumerate(batch):
        tokens[row, : len(window.tokens)] = window.tokens
        positions[row, : len(window.tokens)] = np.arange(len(window.tokens))
    (logits,) = runner.run(tokens=tokens, positions=positions)
    for row, window in enumerate(batch):
        sums = np.add.reduceat(logits[row], window.bounds)[:-1]
        yield (sums / np.diff(window.bounds)[:, None]).astype(np.float32)
