"""Walks through the curriculum: learning, validating, keeping the best, and saving its place."""

import random
import time
from collections.abc import Callable, Sequence
from typing import Any

from torch.utils.tensorboard import SummaryWriter

from vidgist.stages.core import progress
from vidgist.train import batching
from vidgist.train.curriculum import Leg, plan
from vidgist.train.folder import RunFolder
from vidgist.train.history import History, Step, Validation
from vidgist.train.learner import Learner, MicroBatches
from vidgist.train.objectives.base import Encoded
from vidgist.train.preparation import Corpus
from vidgist.train.recipe import Recipe
from vidgist.train.tasks import pose


class Trainer:
    def __init__(
        self,
        recipe: Recipe,
        corpora: Sequence[Corpus],
        learner: Learner,
        folder: RunFolder,
        tell: Callable[[str], None],
        *,
        writes: bool,
    ) -> None:
        """Of several processes, only one `writes`."""
        self._training, self._corpora, self._learner = recipe.training, corpora, learner
        self._recipe = recipe
        self._folder, self._tell, self._writes = folder, tell, writes
        self._legs = plan(recipe.phases, [len(each.train) for each in corpora], recipe.training)
        self.total_steps = self._legs[-1].last_step
        self._valid = {each.phase.name: self._validation_batches(each) for each in corpora}
        self.history: History = folder.restore_state(learner)
        self._resumed_at = self.history.position
        self._log: Any = None

    def run(self, most_steps: int | None = None) -> None:
        """To the end, or for `most_steps` more steps."""
        history = self.history
        pause = len(history.steps) + (most_steps or self.total_steps)
        if self._writes:
            logs = self._folder.path / "tensorboard"
            self._log = SummaryWriter(logs, purge_step=history.position + 1)
        try:
            with progress.task("Training") as update:
                for leg in self._legs:
                    if history.position < leg.last_step and len(history.steps) < pause:
                        self._walk(leg, pause, update)
        finally:
            if self._log:
                self._log.close()

    def _walk(self, leg: Leg, pause: int, update: progress.Update) -> None:
        history, training = self.history, self._training
        if leg.name in history.stopped:
            history.position = leg.last_step
            self._save()
            return
        clock = time.perf_counter()
        for batches in batching.steps(
            leg, history.position - leg.first_step, training, self._fetch
        ):
            step = history.position = history.position + 1
            measure = self._learner.learn(batches, step, self.total_steps)
            history.steps.append(Step(step, measure.loss, measure.accuracy))
            history.examples += sum(map(len, batches))
            history.seconds += time.perf_counter() - clock
            self._record("train", {"loss": measure.loss, "accuracy": measure.accuracy})
            update(step - self._resumed_at, self.total_steps - self._resumed_at)

            pausing = len(history.steps) == pause
            if step == leg.last_step or step % training.validate_every == 0:
                self._validate(leg)
            elif pausing and (training.keep == "last" or not history.validations):
                self._keep()
            if leg.name in history.stopped:
                history.position = leg.last_step
            leaving = pausing or history.position == leg.last_step
            if leaving or step % training.save_every == 0:
                self._save()
            if leaving:
                return
            clock = time.perf_counter()

    def _fetch(self, corpus: int, row: int, chance: random.Random) -> Encoded[Any]:
        source = self._corpora[corpus]
        example = pose(source.train[row], source.phase, self._recipe, chance, learning=True)
        return self._learner.objective.encode(example)

    def _validation_batches(self, corpus: Corpus) -> MicroBatches:
        chance = random.Random(0)
        examples = corpus.valid.sample(self._training.validation_rows)
        posed = (pose(e, corpus.phase, self._recipe, chance, learning=False) for e in examples)
        items = list(map(self._learner.objective.encode, posed))
        runs = batching.alike(items, self._training.micro_batch)
        return [part for run in runs for part in batching.fitting(run, self._training)]

    def _validate(self, leg: Leg) -> None:
        """On the phase's own corpus and the last phase's; when a phase ends, on all of them."""
        history, patience = self.history, self._training.patience
        goal = self._corpora[-1].phase.name
        own = goal if leg.corpus is None else leg.name
        found = Validation(
            step=history.position, phase=leg.name, ends_phase=False, loss={}, accuracy={}
        )
        history.validations.append(found)

        def measure(names: Sequence[str]) -> None:
            for name in names:
                if name not in found.loss:
                    result = self._learner.measure(self._valid[name])
                    found.loss[name], found.accuracy[name] = result.loss, result.accuracy
                    self._record(name, {"loss": result.loss, "accuracy": result.accuracy})

        measure([own, goal])
        ending = history.position == leg.last_step
        if patience and history.validations_since_best(leg.name, own) >= patience:
            history.stopped.append(leg.name)
        if ending or leg.name in history.stopped:
            found.ends_phase = True
            measure(list(self._valid))
        losses = ", ".join(
            f"{name} {found.loss[name]:.3f}" for name in self._valid if name in found.loss
        )
        self._tell(
            f"Step {found.step} of {self.total_steps} ({leg.name}), validation loss: {losses}"
        )
        if self._training.keep == "last" or found.loss[goal] < history.kept_loss:
            history.kept_loss = found.loss[goal]
            self._keep()

    def _keep(self) -> None:
        self.history.kept_step = self.history.position
        if self._writes:
            self._folder.keep_model(self._learner.objective)

    def _record(self, source: str, values: dict[str, float]) -> None:
        for name, value in values.items():
            if self._log:
                self._log.add_scalar(f"{name}/{source}", value, self.history.position)

    def _save(self) -> None:
        if self._writes:
            self._folder.save_state(self._learner, self.history)
