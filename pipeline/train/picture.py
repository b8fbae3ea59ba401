"""Loss and accuracy over a run, with the phases marked."""

from io import BytesIO

import numpy as np
from matplotlib.figure import Figure

from vidgist.train.history import History

_POINTS = 400
_WIDEST_UNLABELLED = 0.08
"""A phase that is a smaller share of the run gets its name on end."""


def draw(history: History) -> bytes:
    figure = Figure(figsize=(9, 6), layout="constrained")
    panels = figure.subplots(2, sharex=True)
    runs = np.array_split(np.array(history.steps), min(len(history.steps), _POINTS))
    numbers, *curves = np.array([run.mean(axis=0) for run in runs]).T
    ends = [(each.step, each.phase) for each in history.validations if each.ends_phase]
    corpora = dict.fromkeys(name for each in history.validations for name in each.loss)
    for panel, measure, curve in zip(panels, ("loss", "accuracy"), curves, strict=True):
        panel.plot(numbers, curve, color="0.6", linewidth=1, label="training")
        for name in corpora:
            known = [each for each in history.validations if name in each.loss]
            values = [getattr(each, measure)[name] for each in known]
            panel.plot([each.step for each in known], values, "o-", markersize=4, label=f" {name}")
        for step, _ in ends:
            panel.axvline(step, color="0.3", linestyle=":", linewidth=1)
        panel.set_ylabel(measure.capitalize())
    for (start, _), (stop, name) in zip([(0, ""), *ends], ends, strict=False):
        narrow = stop - start < _WIDEST_UNLABELLED * numbers[-1]
        panels[0].annotate(
            name,
            ((start + stop) / 2, 1.02),
            xycoords=("data", "axes fraction"),
            ha="center",
            va="bottom",
            rotation=90 if narrow else 0,
            fontsize=7 if narrow else 10,
        )
    panels[0].legend(title="Training and validation")
    panels[1].set(xlabel="Step", xlim=(0, 1.01 * history.position))
    picture = BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    return picture.getvalue()
