"""Notices a model that has stopped reading its input. Its loss can look well enough."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from vidgist.stages.core.torch_runner import TorchRunner
from vidgist.stages.summarize import seq2seq
from vidgist.stages.summarize.bertsum.generation import generate
from vidgist.stages.summarize.bertsum.model import open_model
from vidgist.train.preparation import Corpus
from vidgist.train.recipe import Recipe

_TEXTS, _FEWEST_TEXTS = 12, 3
_SAME_SHARE = 0.75
_WORDS = 30


def has_collapsed(recipe: Recipe, checkpoint: Path, corpus: Corpus, device: str) -> bool:
    examples = [*corpus.valid.sample(_TEXTS), *corpus.train.sample(_TEXTS)]
    texts = list(dict.fromkeys(tuple(example.sentences) for example in examples))[:_TEXTS]
    if recipe.model.kind == "abs":
        # In torch, since an export would take longer than these few summaries.
        model = replace(open_model(checkpoint, device), load=cache(TorchRunner))
        return mostly_same([" ".join(sentences) for sentences in generate(model, texts)])
    if recipe.model.kind == "seq2seq":
        joined = [" ".join(text) for text in texts]
        return mostly_same(seq2seq.rewrite(joined, str(checkpoint.resolve()), device, _WORDS))
    return False  # The others can only quote their input.


def mostly_same(summaries: Sequence[str]) -> bool:
    counts = Counter(summary.casefold() for summary in summaries)
    return len(summaries) >= _FEWEST_TEXTS and max(counts.values()) >= _SAME_SHARE * len(summaries)
