"""Packs examples of any length into full rows, so that no time goes on padding."""

import random
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor

from vidgist.stages.tagging.labels import HEADS
from vidgist.stages.tagging.pieces import FRAME, WINDOW, Pieces
from vidgist.train.tagger.labelled import Example, Labelled
from vidgist.train.tagger.sources import Sources

ROWS = 7
_SHORTEST_CUT = 20


class Batch(NamedTuple):
    tokens: Tensor
    positions: Tensor
    pooling: Tensor
    """(words, tokens): averages the tokens of each word."""
    allowed: Tensor
    """(words, labels): which labels may be right."""


def draw_batch(sources: Sources, pieces: Pieces, rng: random.Random) -> Batch:
    tokens = torch.zeros(ROWS, WINDOW, dtype=torch.long)
    positions = torch.zeros_like(tokens)
    spans: list[tuple[int, int]] = []
    allowed: list[list[bool]] = []
    for row in range(ROWS):
        used = 0
        while WINDOW - used >= _SHORTEST_CUT:
            example = _shorten(sources.draw(rng), pieces, WINDOW - used - FRAME)
            texts = [word.text for word in example.words]
            ids, bounds = pieces.frame(texts, opens=example.opens, closes=example.closes)
            tokens[row, used : used + len(ids)] = torch.tensor(ids)
            positions[row, used : used + len(ids)] = torch.arange(len(ids))
            spans += pairwise(row * WINDOW + used + bound for bound in bounds)
            allowed += map(_allowed, example.words)
            used += len(ids)
    pooling = torch.zeros(len(spans), tokens.numel())
    for word, (start, stop) in enumerate(spans):
        pooling[word, start:stop] = 1 / (stop - start)
    return Batch(tokens, positions, pooling, torch.tensor(allowed))


def _shorten(example: Example, pieces: Pieces, room: int) -> Example:
    """Cut an example to fit, from the side that is not the edge of a recording."""
    keep_end = example.closes and not example.opens
    kept: list[Labelled] = []
    for word in reversed(example.words) if keep_end else example.words:
        room -= len(pieces.of(word.text))
        if room < 0:
            return Example(kept[::-1] if keep_end else kept, example.opens, keep_end)
        kept.append(word)
    return example


def _allowed(word: Labelled) -> list[bool]:
    known = (word.mark, word.case, word.entity, word.role)
    return [
        not labels or label in labels
        for head, labels in zip(HEADS, known, strict=True)
        for label in head
    ]
