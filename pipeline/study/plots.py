"""A study's results as one picture."""

import os
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from vidgist.evaluate.bootstrap import Estimate
from vidgist.files import replacing
from vidgist.study.records import CRITERIA, SCALE
from vidgist.study.results import CALLED_MACHINE, Results

_MARKERS = "osD^vP"


def save_plots(results: Results, path: Path) -> None:
    """In the format that the suffix names, such as .png or .svg."""
    figure = Figure(figsize=(11, 5.5), layout="constrained")
    axes = figure.subplot_mosaic([["ratings", "guesses"], ["ratings", "raters"]])
    _ratings(axes["ratings"], results)
    _guesses(axes["guesses"], results)
    _raters(axes["raters"], results)
    for panel in axes.values():
        panel.spines[["top", "right"]].set_visible(False)
    with replacing(Path(os.path.realpath(path))) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=130)


def _ratings(axes: Axes, results: Results) -> None:
    sources = len(results.means)
    for source, figures in enumerate(results.means.values()):
        shift = 0.6 * (source - (sources - 1) / 2) / sources
        for row, criterion in enumerate(CRITERIA):
            _mark(axes, figures[criterion], row + shift, source)
    axes.set_yticks(range(len(CRITERIA)), [name.title() for name in CRITERIA])
    axes.set_xticks(range(1, len(SCALE) + 1), [f"{n} {word}" for n, word in enumerate(SCALE, 1)])
    axes.set(title="Mean ratings, with 95% intervals", xlim=(0.9, len(SCALE) + 0.1))
    axes.set_ylim(len(CRITERIA) - 0.5, -0.5)
    axes.grid(axis="x", alpha=0.3)
    axes.legend(
        [Line2D([], [], color=f"C{source}", marker=_marker(source)) for source in range(sources)],
        [_literal(name) for name in results.means],
        loc="upper center",
        bbox_to_anchor=(0.5, -0.07),
        ncols=3,
        frameon=False,
    )


def _guesses(axes: Axes, results: Results) -> None:
    for source, figures in enumerate(results.means.values()):
        _mark(axes, figures[CALLED_MACHINE], source, source)
    axes.set_yticks(range(len(results.means)), [_literal(name) for name in results.means])
    axes.set(title="Called machine-made, %", xlim=(-2, 102), ylim=(len(results.means) - 0.5, -0.5))
    axes.grid(axis="x", alpha=0.3)


def _raters(axes: Axes, results: Results) -> None:
    bins = np.linspace(-5, 105, 12).tolist()
    axes.hist(list(results.rater_accuracies.values()), bins, color="grey", rwidth=0.9)
    axes.axvline(50, color="black", linestyle=":")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(title="Authors guessed by each rater, % (dotted: chance)", ylabel="Raters")


def _mark(axes: Axes, estimate: Estimate | None, height: float, source: int) -> None:
    if estimate:
        axes.plot([estimate.low, estimate.high], [height, height], color=f"C{source}")
        axes.plot(estimate.value, height, color=f"C{source}", marker=_marker(source))


def _marker(source: int) -> str:
    return _MARKERS[source % len(_MARKERS)]


def _literal(name: str) -> str:
    """matplotlib reads what stands between dollar signs as a formula."""
    return name.replace("$", r"\$")
