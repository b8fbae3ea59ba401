"""A training run from start to end: data, model, curriculum, and the report."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from accelerate import PartialState
from accelerate.utils import gather_object
from filelock import FileLock, Timeout

from vidgist.stages.core.devices import choose_device
from vidgist.stages.core.errors import ModelError, SettingsError
from vidgist.train.collapse import has_collapsed
from vidgist.train.folder import RunFolder
from vidgist.train.learner import Learner
from vidgist.train.objectives.building import build, settled
from vidgist.train.picture import draw
from vidgist.train.preparation import check_readable, prepare
from vidgist.train.recipe import Recipe
from vidgist.train.report import TrainingReport
from vidgist.train.trainer import Trainer


def run(
    recipe: Recipe, out: Path, steps: int | None, device: str, tell: Callable[[str], None]
) -> TrainingReport:
    device = choose_device(device)
    state = PartialState(cpu=device == "cpu")
    if state.num_processes > 1:
        device = str(state.device) if state.device.type == "cuda" else device
    leads = bool(state.is_main_process)
    say = tell if leads else lambda line: None
    if any(out.resolve().is_relative_to(phase.train) for phase in recipe.phases):
        raise SettingsError("--out is inside a corpus's folder, where it would be read as data.")
    recipe = settled(recipe)
    check_readable(recipe)
    folder = RunFolder(out)
    with _holding(folder, leads):
        if leads:
            folder.claim("recipe", recipe.digest())
        corpora = prepare(recipe, device)
        for corpus in corpora:
            for split, census in corpus.census.items():
                say(f"{corpus.phase.name}, {split}: {census}")
        if leads:
            folder.claim("data", [corpus.train.digest() for corpus in corpora])
        state.wait_for_everyone()

        learner = Learner(build(recipe, corpora), recipe.training, state, torch.device(device))
        trainer = Trainer(recipe, corpora, learner, folder, say, writes=leads)
        history = trainer.history
        if len(set(gather_object([history.position]))) > 1:
            raise SettingsError("The processes found different runs: they must share --out.")
        if history.position:
            say(f"Going on after step {history.position} of {trainer.total_steps}.")
        trainer.run(steps)

        finished = history.position == trainer.total_steps
        report = TrainingReport(
            finished=finished,
            parameters=sum(weight.numel() for weight in learner.objective.model.parameters()),
            steps=len(history.steps),
            examples=history.examples,
            seconds=history.seconds,
            kept_step=history.kept_step,
            stopped_early=history.stopped,
            collapsed=leads and finished and has_collapsed(recipe, out, corpora[-1], device),
            rows={corpus.phase.name: corpus.census for corpus in corpora},
            validations=history.validations,
        )
        if leads:
            folder.write("report.json", report.to_json().encode())
            folder.write("training.png", draw(history))
    state.wait_for_everyone()
    return report


@contextmanager
def _holding(folder: RunFolder, leads: bool) -> Iterator[None]:
    lock = FileLock(folder.own / "lock", blocking=False)
    if leads:
        folder.check_usable()
        try:
            lock.acquire()
        except Timeout:
            raise SettingsError("Another run is using --out.") from None
    # Chances near zero would otherwise take the processor's slow path.
    torch.set_flush_denormal(True)
    try:
        yield
    except torch.OutOfMemoryError:
        raise ModelError("The device ran out of memory: lower the recipe's micro_batch.") from None
    finally:
        torch.set_flush_denormal(False)
        lock.release()
