"""Makes the recipe's model, ready to train."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import torch

from vidgist.stages.core.errors import SettingsError
from vidgist.stages.networks.bertsum import checkpoint
from vidgist.stages.networks.bertsum.config import Config
from vidgist.stages.networks.bertsum.inputs import Reader
from vidgist.stages.summarize.bertsum.folders import kind_of, locate
from vidgist.train.objectives.abstractive import Abstractive, common_tokens
from vidgist.train.objectives.base import BertSumObjective, Objective
from vidgist.train.objectives.extractive import Extractive
from vidgist.train.objectives.matching import Matching
from vidgist.train.objectives.seq2seq import Seq2Seq, require_seq2seq
from vidgist.train.preparation import Corpus
from vidgist.train.recipe import Recipe

_CLASSES: dict[str, type[BertSumObjective[Any]]] = {
    "ext": Extractive,
    "abs": Abstractive,
    "matchsum": Matching,
}
_VOCABULARY_ROWS = 100_000
_FREE = {
    "pretrained",
    "extractor",
    "dropout",
    "encoder_dropout",
    "frozen_layers",
    "window",
    "skipped_words",
}
"""What may change between a model and one that starts from it."""


def settled(recipe: Recipe) -> Recipe:
    """With what it leaves unsaid taken from `start_from`, and its models checked."""
    if recipe.model.kind == "seq2seq":
        require_seq2seq(recipe.start_from or recipe.model.pretrained)
        return recipe
    if recipe.start_from:
        recipe = _inheriting(recipe, Config.read(locate(recipe.start_from)))
    if recipe.model.kind == "matchsum" and kind_of(recipe.model.extractor) != "ext":
        raise SettingsError("The recipe's extractor is not a BertSumExt checkpoint.")
    checkpoint.configure(recipe.model, recipe.decoding)
    return recipe


def _inheriting(recipe: Recipe, earlier: Config) -> Recipe:
    said = recipe.model.model_dump(exclude_unset=True)
    if earlier.model.kind != recipe.model.kind:
        encoder = earlier.model.model_dump(include={"pretrained", "encoder_layers", "window"})
        return recipe.model_copy(update={"model": recipe.model.model_copy(update=encoder | said)})
    for name in sorted(said.keys() - _FREE):
        if said[name] != (known := getattr(earlier.model, name)):
            raise SettingsError(f"The model to start from has {name} = {known}, unlike the recipe.")
    decoding = earlier.decoding.model_copy(update=recipe.decoding.model_dump(exclude_unset=True))
    return recipe.model_copy(
        update={"model": earlier.model.model_copy(update=said), "decoding": decoding}
    )


def build(recipe: Recipe, corpora: Sequence[Corpus]) -> Objective[Any]:
    torch.manual_seed(recipe.training.seed)
    if recipe.model.kind == "seq2seq":
        return Seq2Seq(recipe.start_from or recipe.model.pretrained, recipe.training)
    config, tokenizer = checkpoint.configure(recipe.model, recipe.decoding)
    earlier, earlier_config = None, None
    if recipe.start_from:
        earlier, earlier_config = checkpoint.load(locate(recipe.start_from))
    output_tokens = None
    if earlier_config and earlier_config.model.kind == recipe.model.kind:
        output_tokens = earlier_config.output_tokens
    elif size := recipe.model.vocabulary:
        examples = chain.from_iterable(each.train.sample(_VOCABULARY_ROWS) for each in corpora)
        targets = (example.summary or example.sentences[:3] for example in examples)
        output_tokens = common_tokens(Reader(config, tokenizer), targets, size)
    config = config.model_copy(
        update={"output_tokens": output_tokens, "compact": recipe.training.compact}
    )
    objective = _CLASSES[recipe.model.kind](config, tokenizer, recipe.training)
    if earlier is not None:
        _take_over(objective, earlier)
    return objective


def _take_over(objective: BertSumObjective[Any], earlier: checkpoint.Model) -> None:
    """All the weights of a model of the same kind, or else its encoder's: BertSumExtAbs."""
    model = objective.model
    same_kind = type(model) is type(earlier)
    new, old = (model, earlier) if same_kind else (model.encoder.bert, earlier.encoder.bert)
    weights = old.state_dict()
    for name, weight in new.named_parameters():
        if name not in weights or weights[name].shape != weight.shape:
            raise SettingsError(
                "The start_from checkpoint has another shape than the recipe's model."
            )
        if objective.config.compact and not (weight.requires_grad or weight.equal(weights[name])):
            raise SettingsError("A compact model cannot freeze layers that start_from has changed.")
    new.load_state_dict(weights, strict=False)
