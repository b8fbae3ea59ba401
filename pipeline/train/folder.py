"""A run's folder: the kept checkpoint at the top, and in `run` what it takes to resume."""

import json
import pickle
import shutil
from pathlib import Path
from typing import Any, Literal

import torch

from vidgist.files import DRAFTS, replacing
from vidgist.stages.core.errors import InputError, SettingsError
from vidgist.stages.networks.bertsum.config import CONFIG_FILE
from vidgist.train.history import History
from vidgist.train.learner import Learner
from vidgist.train.objectives.base import Objective

FORMAT_VERSION = 1


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.own = self.path / "run"
        self._identity, self._state = self.own / "recipe.json", self.own / "state.pt"

    def check_usable(self) -> None:
        if self.path.is_file():
            raise SettingsError("--out is a file: give a folder.")
        others = [each for each in self.path.glob("[!.]*") if each != self.own]
        if others and not self._identity.exists():
            raise SettingsError("--out holds other files: give a new or an empty folder.")
        try:
            self.own.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise SettingsError(f"--out cannot be made: {error.strerror}.") from None

    def claim(self, part: Literal["recipe", "data"], given: object) -> None:
        """Refuse to go on with a run that began with another recipe, or on other data."""
        path = self.own / f"{part}.json"
        if not self._state.exists():
            if (self.path / "report.json").exists():
                raise SettingsError("--out holds a trained model: give a new folder.")
            self.write(path, json.dumps({"format_version": FORMAT_VERSION, part: given}).encode())
        elif json.loads(path.read_bytes())[part] != given:
            raise SettingsError(
                f"The {part} has changed since the run in --out began: give a new folder, and "
                "this one as --start-from to build on it."
            )
        for draft in self.own.glob(DRAFTS):
            draft.unlink()

    def write(self, name: str | Path, content: bytes) -> None:
        with replacing(self.path / name) as file:
            file.write(content)

    def save_state(self, learner: Learner, history: History) -> None:
        state = {
            "weights": [weight.detach() for weight in learner.optimizers.weights],
            "optimizers": learner.optimizers.state(),
            "history": history.model_dump_json(),
        }
        with replacing(self._state) as file:
            torch.save(state, file)

    @torch.no_grad()
    def restore_state(self, learner: Learner) -> History:
        if not self._state.exists():
            return History()
        try:
            state = torch.load(self._state, map_location="cpu", weights_only=True)
        except (OSError, RuntimeError, EOFError, pickle.UnpicklingError):
            raise InputError(f"{self._state} is damaged: delete it to start again.") from None
        for weight, saved in zip(learner.optimizers.weights, state["weights"], strict=True):
            weight.copy_(saved)
        learner.optimizers.restore(state["optimizers"])
        return History.model_validate_json(state["history"])

    def keep_model(self, objective: Objective[Any]) -> None:
        """A kill leaves the last checkpoint or this one: only their weights differ."""
        draft = self.own / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        objective.save(draft)
        for file in sorted(draft.iterdir(), key=lambda file: file.name == CONFIG_FILE):
            file.replace(self.path / file.name)
        draft.rmdir()
