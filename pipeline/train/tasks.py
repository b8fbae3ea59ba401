"""Turns a stored example into the text and summary that a phase trains on."""

import random
from itertools import accumulate, chain, pairwise

from vidgist.stages.networks.bertsum.inputs import GAP
from vidgist.train.examples import Example
from vidgist.train.gaps import mask_gaps
from vidgist.train.pyramid import mask_pyramid
from vidgist.train.recipe import Phase


def pose(example: Example, phase: Phase, chance: random.Random, dropout: float = 0.0) -> Example:
    if phase.objective == "gap-sentences":
        gaps = phase.gaps
        source, target = mask_gaps(
            example.sentences,
            chance,
            mask=GAP,
            strategy=gaps.selection,
            ratio=gaps.ratio,
            visible=gaps.visible,
            word_mask=GAP if gaps.mask_tokens else None,
        )
        return Example(source, target, [])
    if phase.objective == "pyramid":
        bounds = pairwise([0, *accumulate(example.documents)])
        documents = [example.sentences[start:stop] for start, stop in bounds]
        masked, target = mask_pyramid(documents, chance, mask=GAP, ratio=phase.gaps.ratio)
        return Example([*chain.from_iterable(masked)], target, example.documents)
    kept = [sentence for sentence in example.sentences if chance.random() >= dropout]
    return Example(kept or example.sentences, example.summary, [])
