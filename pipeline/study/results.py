"""Scores the raters' answers against the key."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vidgist.evaluate.bootstrap import RESAMPLES, Estimate, Floats
from vidgist.study.agreement import alpha
from vidgist.study.building import Location
from vidgist.study.records import CRITERIA, HUMAN, KEY_FILE, Key, Sheet, read_record
from vidgist.study.sheets import read_sheets

CALLED_MACHINE = "called_machine"

Figures = Mapping[str, Estimate | None]
"""By question: CALLED_MACHINE, in percent, and each criterion. None where nobody answered."""


@dataclass(frozen=True, slots=True)
class Results:
    raters: int
    items: Mapping[str, int]
    """How many each source has, with people's first."""
    accuracy: Estimate | None
    """The percentage of authors guessed, with people's and machines' texts weighted equally."""
    rater_accuracies: Mapping[str, float]
    """Each rater's plain percentage."""
    perfect_raters: int
    means: Mapping[str, Figures]
    against_human: Mapping[str, Figures]
    """Each system's means less people's."""
    agreement: Figures
    warnings: Sequence[str]

    def to_dict(self) -> dict[str, Any]:
        return {"format_version": 1, **asdict(self)}


def score(study: Location, answers: Location | Sequence[Location]) -> Results:
    """`study` is its folder or its key. `answers` are the raters' files, or folders of them."""
    key = read_record(key_path(study), Key, "key")
    paths = [answers] if isinstance(answers, str | os.PathLike) else answers
    sheets, warnings = read_sheets([Path(path).expanduser() for path in paths], key)
    if len(sheets) == 1:
        warnings.append("With one rater, the intervals say nothing of how others would answer.")

    sources = np.array([item.source for item in key.items])
    systems = sorted({item.source for item in key.items} - {HUMAN})
    groups = {name: sources == name for name in (HUMAN, *systems)}
    resampler = _Resampler(len(sheets), list(groups.values()))
    grids = _grids(sheets)
    means = {
        name: {question: resampler.means(grid, chosen) for question, grid in grids.items()}
        for name, chosen in groups.items()
    }
    guesses = grids[CALLED_MACHINE]
    caught = resampler.means(guesses, sources != HUMAN)
    right = np.where(sources == HUMAN, 100 - guesses, guesses)
    return Results(
        raters=len(sheets),
        items={name: int(chosen.sum()) for name, chosen in groups.items()},
        accuracy=_estimate((caught + 100 - means[HUMAN][CALLED_MACHINE]) / 2),
        rater_accuracies={
            sheet.rater: float(np.nanmean(row))
            for sheet, row in zip(sheets, right, strict=True)
            if not np.isnan(row).all()
        },
        perfect_raters=int((right == 100).all(1).sum()),
        means={name: {asked: _estimate(means[name][asked]) for asked in grids} for name in groups},
        against_human={
            name: {asked: _estimate(means[name][asked] - means[HUMAN][asked]) for asked in grids}
            for name in systems
        },
        agreement={question: alpha(grid) for question, grid in grids.items()},
        warnings=warnings,
    )


def key_path(study: Location) -> Path:
    path = Path(study).expanduser()
    return path / KEY_FILE if path.is_dir() else path


class _Resampler:
    """Draws raters and items both: many raters of a few summaries say little about the rest."""

    def __init__(self, raters: int, groups: Sequence[NDArray[np.bool_]]) -> None:
        generator = np.random.default_rng(0)

        def weights(count: int) -> Floats:
            drawn = generator.multinomial(count, np.full(count, 1 / count), RESAMPLES)
            return np.vstack([np.ones(count), drawn])

        self._raters = weights(raters)
        self._items = np.zeros((1 + RESAMPLES, len(groups[0])))
        for chosen in groups:
            if chosen.any():
                self._items[:, chosen] = weights(int(chosen.sum()))

    def means(self, grid: Floats, chosen: NDArray[np.bool_]) -> Floats:
        """The mean of the answers on the chosen items, and then that of each resample."""
        totals, counts = (
            (self._raters @ cells * self._items)[:, chosen].sum(1)
            for cells in (np.nan_to_num(grid), ~np.isnan(grid))
        )
        return np.asarray(totals / np.where(counts, counts, np.nan))


def _estimate(means: Floats) -> Estimate | None:
    resampled = means[1:][~np.isnan(means[1:])]
    return None if np.isnan(means[0]) else Estimate.of(means[0], resampled)


def _grids(sheets: Sequence[Sheet]) -> dict[str, Floats]:
    """For each question, a row a rater and a column an item, with NaN where it was skipped."""
    called = {"machine": 100, "human": 0, None: None}
    cells = [
        [
            [called[answer.author], *(getattr(answer, name) for name in CRITERIA)]
            for answer in sheet.answers
        ]
        for sheet in sheets
    ]
    by_question = np.array(cells, np.float64).transpose(2, 0, 1)
    return dict(zip((CALLED_MACHINE, *CRITERIA), by_question, strict=True))
