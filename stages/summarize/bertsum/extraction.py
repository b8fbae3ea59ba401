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


def extract(
    model: Model, documents: Sequence[Sequence[str]], scores: Sequence[Scores]
) -> list[list[int]]:
    decoding = model.config.decoding
    if model.config.model.kind == "matchsum":
        return _best_matches(model, documents, [candidates(own, decoding) for own in scores])
    return [choose(*scored, decoding) for scored in zip(documents, scores, strict=True)]


def choose(sentences: Sequence[str], scores: Scores, decoding: Decoding) -> list[int]:
    """The top sentences, passing over any that shares three words in a row with a better one."""
    chosen: list[int] = []
    seen: set[tuple[str, ...]] = set()
    words = 0
    for place in np.argsort(-scores, kind="stable").tolist():
        own = tokens(sentences[place])
        long_enough = decoding.words and chosen and words + len(own) / 2 > decoding.words
        if long_enough or len(chosen) == decoding.sentences:
            break
        trigrams = ngrams(own, 3)
        if not (decoding.block_trigrams and seen & trigrams.keys()):
            chosen.append(place)
            seen.update(trigrams)
            words += len(own)
    return sorted(chosen)


def candidates(scores: Scores, decoding: Decoding) -> list[list[int]]:
    """MatchSum's candidates: sets of the top sentences, each in the document's order."""
    top = sorted(np.argsort(-scores, kind="stable")[: decoding.pruned_to].tolist())
    sets = [list(chosen) for size in decoding.candidate_sizes for chosen in combinations(top, size)]
    return sets or [top]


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
