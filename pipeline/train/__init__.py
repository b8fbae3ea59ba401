"""Trains summarizers from recipes, and the tagger."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vidgist.train.report import TrainingReport

__all__ = ["train"]


def train(
    recipe: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    data: str | os.PathLike[str] | None = None,
    start_from: str | os.PathLike[str] | None = None,
    steps: int | None = None,
    limit: int | None = None,
    device: str = "auto",
    tell: Callable[[str], None] = lambda line: None,
) -> "TrainingReport":
    """Train the recipe's model into the folder `out`, or go on with the run that is there.

    `recipe` is a TOML file or a built-in name, and `data` the folder that holds its corpora.
    `steps` pauses after that many steps; `limit` reads only so many rows of each corpus.
    `tell` is given a line about each corpus and each validation.
    """
    from pathlib import Path

    from vidgist.stages.core.errors import SettingsError
    from vidgist.train.recipe import load_recipe

    for name, value in (("steps", steps), ("limit", limit)):
        if value is not None and value < 1:
            raise SettingsError(f"Wrong value for {name}: it should be at least 1.")
    loaded = load_recipe(Path(recipe), None if data is None else Path(data))
    loaded = loaded.overridden(None if start_from is None else os.fspath(start_from), limit)

    from vidgist.train.job import run

    return run(loaded, Path(out).expanduser(), steps, device, tell)
