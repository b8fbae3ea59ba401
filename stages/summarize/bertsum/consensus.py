"""Estimates which tokens a summary is likely to hold, wherever in it they come.

Beam search alone follows one likely wording, and stakes everything on its guesses. Rewarding
tokens that most wordings share keeps it to what the model is sure of, and stops it repeating.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from vidgist.stages.networks.bertsum.config import Decoding, Specials
from vidgist.stages.summarize.bertsum.beam import Decoder, Expected


def expect(
    decoder: Decoder, seeds: Sequence[int], decoding: Decoding, specials: Specials
) -> list[Expected]:
    """From `decoding.samples` sampled summaries of each document, which has its own seed."""
    samples = decoding.samples
    expected: list[Expected] = [defaultdict(float) for _ in seeds]
    draws = np.stack(
        [np.random.default_rng(s).random((decoding.max_tokens, samples)) for s in seeds]
    )
    documents = np.arange(len(seeds))
    written = np.full((len(seeds) * samples, 1), specials.cls)
    counts: list[Counter[int]] = [Counter() for _ in written]
    going = np.ones(len(written), bool)
    for step in range(decoding.max_tokens):
        tokens, log_chances = (part.reshape(len(written), -1) for part in decoder.step(written))
        chances = np.exp(log_chances)
        chances /= chances.sum(1, keepdims=True)
        picks = (chances.cumsum(1)[:, :-1] < draws[documents, step].reshape(-1, 1)).sum(1)
        drawn = tokens[np.arange(len(written)), picks]
        for row in np.flatnonzero(going).tolist():
            # Every choice counts by its chance, drawn or not, so that few samples are enough.
            own, seen = expected[documents[row // samples]], counts[row]
            for token, chance in zip(tokens[row].tolist(), chances[row].tolist(), strict=True):
                own[token, seen.get(token, 0)] += chance / samples
            seen[int(drawn[row])] += 1
        going &= drawn != specials.sep
        # A document is done once half its samples are: the rest would add only unlikely tokens.
        open_documents = going.reshape(-1, samples).sum(1) > samples // 2
        rows = np.flatnonzero(open_documents.repeat(samples))
        if not len(rows):
            break
        decoder.keep(rows.tolist(), np.flatnonzero(open_documents).tolist())
        written = np.column_stack([written, drawn])[rows]
        going, counts, documents = (
            going[rows],
            [counts[row] for row in rows],
            documents[open_documents],
        )
    return expected
