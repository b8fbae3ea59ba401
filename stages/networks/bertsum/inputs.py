"""Turns sentences into the arrays that the networks read, in training and in use."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from vidgist.stages.networks.bertsum.config import Config

GAP = "\ue000"
"""Stands for a masked word or sentence in pre-training."""

_FROM_START, _FROM_END = 8, 4
_COUNTS = np.array([2, 3, 4, 6, 9])
PLACES, FREQUENCIES = _FROM_START * _FROM_END, len(_COUNTS) + 1

_BLOCK_WINDOWS = 4
_BARE_WORD = re.compile(r"[^\W_]+(?:(?:'|(?<=\d)[.,/:](?=\d))[^\W_]+)*")

Integers = NDArray[np.int64]
Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True, slots=True)
class Document:
    tokens: Integers
    """Each sentence as [CLS] ... [SEP]."""
    bounds: Integers
    """Where each sentence starts in `tokens`, and then where the last one stops."""
    before: int = 0
    after: int = 0
    """How many sentences of the whole text lie on either side."""

    @property
    def sentence_count(self) -> int:
        return len(self.bounds) - 1

    @property
    def sentence_of_token(self) -> Integers:
        return np.repeat(np.arange(self.sentence_count), np.diff(self.bounds))

    def cuts(self, size: int) -> list[int]:
        """Bounds of stretches of at most `size` tokens, about equal, between sentences."""
        cuts, total = [0], len(self.tokens)
        while (left := total - cuts[-1]) > size:
            fitting = self.bounds[
                slice(*np.searchsorted(self.bounds, [cuts[-1], cuts[-1] + size], "right"))
            ]
            even = cuts[-1] + left / -(-left // size)
            # A sentence longer than the stretch runs on in the next one.
            cuts.append(
                int(fitting[np.abs(fitting - even).argmin()]) if len(fitting) else cuts[-1] + size
            )
        return [*cuts, total]


class Reader:
    def __init__(self, config: Config, tokenizer: Tokenizer) -> None:
        self.config, self.tokenizer = config, tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # A spoken "[SEP]" stays text.
        self._skipped = frozenset(config.model.skipped_words)
        self.pieces = lru_cache(maxsize=200_000)(self._pieces)
        self._read_pieces = lru_cache(maxsize=200_000)(self._unless_skipped)
        self.starts_word = cache(self._starts_word)

    def _pieces(self, word: str) -> tuple[int, ...]:
        if word == GAP:
            return (self.config.specials.mask,)
        if self.config.model.bare:
            word = _bare(word)
        return (
            tuple(self.tokenizer.encode(f" {word}", add_special_tokens=False).ids) if word else ()
        )

    def _unless_skipped(self, word: str) -> tuple[int, ...]:
        return () if _bare(word) in self._skipped else self.pieces(word)

    def _starts_word(self, token: int) -> bool:
        """Asks the tokenizer's own decoder, since each kind marks this in its own way."""
        return " " in self.tokenizer.decode([token, token], skip_special_tokens=False).strip()

    def document(self, sentences: Sequence[str]) -> Document:
        specials = self.config.specials
        tokens, bounds = [], [0]
        for sentence in sentences:
            pieces = chain.from_iterable(map(self._read_pieces, sentence.split()))
            tokens += [specials.cls, *pieces, specials.sep]
            bounds.append(len(tokens))
        return Document(np.array(tokens, np.int64), np.array(bounds, np.int64))

    def target(self, sentences: Sequence[str]) -> Integers:
        """[CLS] opens a summary, [MASK] parts its sentences, and [SEP] closes it."""
        specials = self.config.specials
        tokens: list[int] = []
        for sentence in sentences:
            if pieces := [*chain.from_iterable(map(self.pieces, sentence.split()))]:
                tokens += [*pieces, specials.mask]
        return np.array([specials.cls, *tokens[:-1], specials.sep], np.int64)

    def blocks(self, whole: Document) -> Iterator[Document]:
        """Runs of whole sentences a few windows long, so that cost stays linear in length."""
        cuts = whole.cuts(_BLOCK_WINDOWS * self.config.model.window)
        for first, last in pairwise(np.unique(np.searchsorted(whole.bounds, cuts)).tolist()):
            bounds = whole.bounds[first : last + 1]
            tokens = whole.tokens[bounds[0] : bounds[-1]]
            after = whole.after + whole.sentence_count - last
            yield Document(tokens, bounds - bounds[0], whole.before + first, after)

    def encoder_inputs(self, documents: Sequence[Document], step: int = 1) -> Arrays:
        """A row for each window, then a row for each document. Lengths are multiples of `step`."""
        window = self.config.model.window
        # By blocks, so that a document reads the same whole as it does a block at a time.
        blocks = [block for document in documents for block in self.blocks(document)]
        cuts = [list(pairwise(block.cuts(window))) for block in blocks]
        sentences = [block.sentence_of_token for block in blocks]
        ends = np.cumsum([len(document.tokens) for document in documents])

        def by_window(values: Sequence[Integers], fill: int = 0) -> Integers:
            rows = [row[a:b] for row, spans in zip(values, cuts, strict=True) for a, b in spans]
            return padded(rows, fill, step)[:, :window]

        def by_document(values: Sequence[Integers]) -> Integers:
            return padded(np.split(np.concatenate(values), ends[:-1]), 0, step)

        present = by_window([np.ones_like(row) for row in sentences])
        places, frequencies = zip(*map(_hints, blocks, sentences), strict=True)
        return {
            "tokens": by_window([block.tokens for block in blocks], self.config.specials.pad),
            "segments": by_window([row % 2 for row in sentences]),
            "present": present,
            "order": by_document([np.flatnonzero(present)]),
            "places": by_document(places),
            "frequencies": by_document(frequencies),
        }

    def sentence_inputs(self, documents: Sequence[Document], step: int = 1) -> Arrays:
        """The encoder's inputs, and how to make a vector of each sentence."""
        inputs = self.encoder_inputs(documents, step)
        last = self.config.model.positions - 1
        numbers = [np.minimum(np.arange(d.sentence_count) + d.before, last) for d in documents]
        positions = padded(numbers, -1, max(step // 4, 1))
        pooling = np.zeros((*positions.shape, inputs["order"].shape[1]), np.float32)
        for weights, document in zip(pooling, documents, strict=True):
            owners = document.sentence_of_token
            places = np.arange(len(owners))
            if self.config.model.pooling == "cls":
                # A sentence that fills several windows has the first token of each.
                places = np.union1d(document.bounds, document.cuts(self.config.model.window))[:-1]
            weights[owners[places], places] = 1 / np.bincount(owners[places])[owners[places]]
        return {**inputs, "pooling": pooling, "positions": positions}

    def text_inputs(self, documents: Sequence[Document], step: int = 1) -> Arrays:
        """For MatchSum, whose documents are one sentence each."""
        inputs = self.sentence_inputs(documents, step)
        del inputs["positions"]
        return {**inputs, "pooling": inputs["pooling"][:, :1]}


def padded(rows: Sequence[Integers], fill: int, step: int = 1) -> Integers:
    width = -(-max(map(len, rows)) // step) * step
    table = np.full((len(rows), width), fill, np.int64)
    for target, row in zip(table, rows, strict=True):
        target[: len(row)] = row
    return table


def _bare(word: str) -> str:
    return " ".join(_BARE_WORD.findall(word.lower().replace("’", "'")))


def _hints(document: Document, sentence: Integers) -> tuple[Integers, Integers]:
    from_start = np.minimum(sentence + document.before, _FROM_START - 1)
    from_end = np.minimum(document.sentence_count + document.after - 1 - sentence, _FROM_END - 1)
    _, kinds, counts = np.unique(document.tokens, return_inverse=True, return_counts=True)
    return from_start * _FROM_END + from_end, np.searchsorted(_COUNTS, counts[kinds], "right")
