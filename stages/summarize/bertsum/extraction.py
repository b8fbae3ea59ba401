"""Chooses sentences: by their own scores, or as the whole summary that matches best."""

from collections.abc import Sequence
from itertools import combinations, islice

import numpy as np
from numpy.typing import NDArray

from vidgist.stages.core.overlap import ngrams, tokens
from vidgist.stages.networks.bertsum.config import Decoding
from vidgist.stages.summarize.bertsum.model import Model, run_each

Scores = NDArray[np.float32]


def score_sentences(model: Model, documents: Sequence[Sequence[str]]) -> list[Scores]:
    reader = model.reader
    blocks = [list(reader.blocks(reader.document(sentences))) for sentences in documents]
    flat = [block for own in blocks for block in own]
    outputs = iter(run_each(model.runner("scoring"), flat, reader.sentence_inputs) if flat else [])
    logits = [[next(outputs)[0][: block.sentence_count] for block in own] for own in blocks]
    return [1 / (1 + np.exp(-np.concatenate([np.zeros(0, np.float32), *own]))) for own in logits]


def extract(model: Model, documents: Sequence[Sequence[str]], count: int | None) -> list[list[int]]:
    extractor = model.extractor()
    scored = list(zip(documents, score_sentences(extractor, documents), strict=True))
    if model is extractor:
        return [
            choose(sentences, scores, model.config.decoding, count) for sentences, scores in scored
        ]
    offers = [candidates(scores, model.config.decoding, count) for _, scores in scored]
    return _best_matches(model, documents, offers)


def choose(
    sentences: Sequence[str], scores: Scores, decoding: Decoding, count: int | None
) -> list[int]:
    """The top sentences, passing over any that shares three words in a row with a better one."""
    chosen: list[int] = []
    seen: set[tuple[str, ...]] = set()
    words = 0
    for place in np.argsort(-scores, kind="stable").tolist():
        if len(chosen) == (decoding.sentences if count is None else count):
            break
        own = tokens(sentences[place])
        if count is None and decoding.words and chosen and words + len(own) / 2 > decoding.words:
            break
        trigrams = ngrams(own, 3)
        if not (decoding.block_trigrams and seen & trigrams.keys()):
            chosen.append(place)
            seen.update(trigrams)
            words += len(own)
    return sorted(chosen)


def candidates(scores: Scores, decoding: Decoding, count: int | None = None) -> list[list[int]]:
    """MatchSum's candidates: sets of the top sentences, each in the document's order."""
    sizes = decoding.candidate_sizes if count is None else (count,)
    top = sorted(np.argsort(-scores, kind="stable")[: max(decoding.pruned_to, *sizes)].tolist())
    return [list(chosen) for size in sizes for chosen in combinations(top, size)] or [top]


def _best_matches(
    model: Model, documents: Sequence[Sequence[str]], offers: list[list[list[int]]]
) -> list[list[int]]:
    reader = model.reader
    texts = [
        reader.document([" ".join(text)])
        for sentences, own in zip(documents, offers, strict=True)
        for text in (sentences, *([sentences[place] for place in offer] for offer in own))
    ]
    vectors = (row for (row,) in run_each(model.runner("scoring"), texts, reader.text_inputs))
    chosen = []
    for own in offers:
        whole, *parts = islice(vectors, 1 + len(own))
        chosen.append(own[int(np.argmax(np.stack(parts) @ whole))])
    return chosen
