"""The trainer against a plain padded float32 loop over the same model and the same examples.

python benchmarks/training.py DATA [--recipe bertsum-abs] [--steps 24]
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

import torch

from vidgist.train.curriculum import plan
from vidgist.train.job import run
from vidgist.train.objectives.building import build
from vidgist.train.optimizers import Optimizers
from vidgist.train.preparation import prepare
from vidgist.train.recipe import load_recipe
from vidgist.train.tasks import pose


def plain_loop(recipe, corpora):
    """Examples a second, and the validation loss. Batches come as drawn, padded to the longest."""
    training, corpus = recipe.training, corpora[0]
    objective = build(recipe, corpora)
    optimizers = Optimizers(objective.model, objective.pretrained, training)
    (leg,) = plan(recipe.phases, [len(corpus.train)], training)
    rows, chance = leg.picks[:, 1].tolist(), random.Random(0)

    def tallies(examples, learning):
        posed = (pose(each, corpus.phase, recipe, chance, learning=learning) for each in examples)
        items = list(map(objective.encode, posed))
        count = sum(item.target_length for item in items)
        for at in range(0, len(items), training.micro_batch):
            yield objective.tally([i.content for i in items[at : at + training.micro_batch]]), count

    objective.model.train()
    started = time.perf_counter()
    for step in range(leg.steps):
        examples = [corpus.train[row] for row in rows[step * training.batch :][: training.batch]]
        for tally, count in tallies(examples, True):
            (tally.objective / count).backward()
        optimizers.step(step + 1, leg.steps)
    rate = len(rows) / (time.perf_counter() - started)
    objective.model.eval()
    with torch.no_grad():
        valid = corpus.valid.sample(training.validation_rows)
        return rate, sum(float(tally.loss) / count for tally, count in tallies(valid, False))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--recipe", default="bertsum-abs")
    parser.add_argument("--steps", type=int, default=24)
    arguments = parser.parse_args()

    recipe = load_recipe(arguments.recipe, arguments.data)
    budget = {"epochs": None, "steps": arguments.steps, "replay": 0.0, "limit": 10_000}
    recipe = recipe.model_copy(update={"phases": (recipe.phases[-1].model_copy(update=budget),)})
    with tempfile.TemporaryDirectory() as out:
        report = run(recipe, Path(out), None, "cpu", lambda line: None)
    ours = report.examples / report.seconds, report.validations[-1].loss[recipe.phases[0].name]
    plain = plain_loop(recipe, prepare(recipe, "cpu"))

    print("| Loop | Examples a second | Validation loss |\n|---|---:|---:|")
    for name, (rate, loss) in (("vidgist", ours), ("Plain, padded, float32", plain)):
        print(f"| {name} | {rate:.1f} | {loss:.3f} |")
    print(f"\n{ours[0] / plain[0]:.2f} times the examples a second, over {arguments.steps} steps.")


if __name__ == "__main__":
    main()
