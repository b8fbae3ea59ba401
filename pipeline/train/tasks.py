"""Turns a stored example into the text and summary that a phase trains on."""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise

from vidgist.stages.networks.bertsum.inputs import GAP
from vidgist.train.examples import Example
from vidgist.train.gaps import mask_gaps
from vidgist.train.pyramid import mask_pyramid
from vidgist.train.recipe import Phase, Recipe

_WORDS_A_DOCUMENT = 350


def stretches(documents: Sequence[Example]) -> Iterator[Example]:
    """Unlabelled text, or a group of texts side by side, in parts whose gaps fit a decoder."""
    words = sum(len(sentence.split()) for each in documents for sentence in each.sentences)
    longest = max(len(each.sentences) for each in documents)
    count = min(math.ceil(words / _WORDS_A_DOCUMENT / len(documents)), longest // 2)
    for number in range(count):
        parts = [
            own[number * len(own) // count : (number + 1) * len(own) // count]
            for own in (each.sentences for each in documents)
        ]
        yield Example([*chain(*parts)], [], [len(part) for part in parts if part])


def pose(
    example: Example, phase: Phase, recipe: Recipe, chance: random.Random, *, learning: bool
) -> Example:
    if phase.objective == "summaries":
        dropout = recipe.training.sentence_dropout if learning else 0
        kept = [sentence for sentence in example.sentences if chance.random() >= dropout]
        return Example(kept or example.sentences, example.summary, [])
    gaps = phase.gaps
    if phase.objective == "pyramid":
        bounds = pairwise([0, *accumulate(example.documents)])
        documents = [example.sentences[start:stop] for start, stop in bounds]
        masked, target = mask_pyramid(documents, chance, mask=GAP, ratio=gaps.ratio)
        source = [*chain(*masked)]
    else:
        source, target = mask_gaps(
            example.sentences,
            chance,
            mask=GAP,
            strategy=gaps.selection,
            ratio=gaps.ratio,
            visible=gaps.visible,
            word_mask=GAP if gaps.mask_tokens else None,
        )
    # A model that can only quote learns to find the sentences that the others learn to write.
    quotes = recipe.model.kind in ("ext", "matchsum")
    return Example(example.sentences if quotes else source, target, example.documents)
