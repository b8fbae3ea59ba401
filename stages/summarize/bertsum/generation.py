"""Writes summaries with BertSumAbs."""

import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vidgist.stages.core import progress, runtime
from vidgist.stages.core.errors import ModelError
from vidgist.stages.networks.bertsum.inputs import Arrays, Document, Integers, padded
from vidgist.stages.summarize.bertsum.beam import Beam, Expected, Search
from vidgist.stages.summarize.bertsum.consensus import expect
from vidgist.stages.summarize.bertsum.model import Model, run_each
from vidgist.stages.summarize.bertsum.spelling import spell

_DOCUMENTS_A_BATCH, _TOKENS_A_BATCH = 24, 16_384
_SPARE_CHOICES = 6
"""For tokens that are blocked."""


def generate(model: Model, documents: Sequence[Sequence[str]]) -> list[list[str]]:
    """Each summary's sentences, in the model's own case and punctuation."""
    return [
        spell(beams[0].tokens, sentences, model.reader) if beams else []
        for sentences, beams in zip(documents, search(model, documents), strict=True)
    ]


def search(model: Model, documents: Sequence[Sequence[str]]) -> list[list[Beam]]:
    config, reader = model.config, model.reader
    if config.model.kind != "abs":
        raise ModelError(f"The checkpoint {model.folder} is not abstractive.")
    read = {place: reader.document(text) for place, text in enumerate(documents) if text}
    searcher = Search(config.decoding, config.specials, reader.starts_word)
    found: dict[int, list[Beam]] = {}
    with progress.task("Writing") as update:
        for batch in _batches(read):
            inputs = _encode(model, [read[place] for place in batch])
            runner = model.runner("writing", config.decoding.beams + _SPARE_CHOICES)
            expected: list[Expected] = [{} for _ in batch]
            if config.decoding.samples:
                seeds = [zlib.crc32(read[place].tokens.tobytes()) for place in batch]
                with runner.session() as session:
                    decoder = _Decoder(session, inputs)
                    expected = expect(decoder, seeds, config.decoding, config.specials)
            with runner.session() as session:
                beams = searcher.run(_Decoder(session, inputs), expected)
            found.update(zip(batch, beams, strict=True))
            update(len(found), len(read))
    return [found.get(place, []) for place in range(len(documents))]


class _Decoder:
    def __init__(self, session: runtime.Session, inputs: Arrays) -> None:
        self._session, self._inputs = session, inputs
        self._changed = True

    def step(self, written: Integers) -> tuple[Integers, NDArray[np.float32]]:
        position = np.full((len(written), 1), written.shape[1] - 1)
        given = self._inputs if self._changed else {}
        self._changed = False
        tokens, log_chances = self._session.run(written=written, position=position, **given)
        return tokens, log_chances

    def keep(self, rows: list[int], documents: list[int]) -> None:
        self._session.keep(rows)
        if len(documents) < len(self._inputs["source"]):
            self._inputs = {name: values[documents] for name, values in self._inputs.items()}
            self._changed = True


def _batches(documents: dict[int, Document]) -> Iterator[list[int]]:
    batch: list[int] = []
    for place in sorted(documents, key=lambda place: len(documents[place].tokens)):
        too_long = (len(batch) + 1) * len(documents[place].tokens) > _TOKENS_A_BATCH
        if batch and (too_long or len(batch) == _DOCUMENTS_A_BATCH):
            yield batch
            batch = []
        batch.append(place)
    if batch:
        yield batch


def _encode(model: Model, documents: list[Document]) -> Arrays:
    """All that the decoder reads of these documents, however many blocks each has."""
    reader = model.reader
    blocks = [list(reader.blocks(document)) for document in documents]
    flat = [block for own in blocks for block in own]
    outputs = run_each(model.runner("reading"), flat, reader.encoder_inputs)
    source = padded([document.tokens for document in documents], model.config.specials.pad)
    # The tokens' axis is the last but one in each output.
    tables: list[NDArray[Any]] = [
        np.zeros((len(documents), *part.shape[:-2], source.shape[1], part.shape[-1]), np.float32)
        for part in outputs[0]
    ]
    pending = iter(outputs)
    for row, own in enumerate(blocks):
        start = 0
        for block, parts in zip(own, islice(pending, len(own)), strict=True):
            length = len(block.tokens)
            for table, part in zip(tables, parts, strict=True):
                table[row, ..., start : start + length, :] = part[..., :length, :]
            start += length
    firsts = [np.unique(row, return_index=True, return_inverse=True) for row in source]
    encoded, *memory = tables
    memory[::2] = (keys.mT.copy() for keys in memory[::2])
    return {
        "source": source,
        "firsts": np.stack([first[kinds] for _, first, kinds in firsts]),
        "encoded": encoded.mT.copy(),
        **{f"memory.{number}": table for number, table in enumerate(memory)},
    }
