"""A study's results as tables."""

from collections.abc import Iterator, Mapping

from vidgist.evaluate.grid import Section
from vidgist.study.records import CRITERIA
from vidgist.study.results import CALLED_MACHINE, Figures, Results

_QUESTIONS = {CALLED_MACHINE: "Called machine, %", **{name: name.title() for name in CRITERIA}}
_NONE = "none"


def sections(results: Results) -> Iterator[Section]:
    accuracy = f"{results.accuracy:.0f}" if results.accuracy else _NONE
    yield Section(
        "The study, with 95% intervals",
        [
            ["", "Value"],
            ["Raters", str(results.raters)],
            *([f"Summaries by {name}", str(count)] for name, count in results.items.items()),
            ["Authors guessed, % (chance is 50)", accuracy],
            ["Raters who guessed every author", str(results.perfect_raters)],
        ],
    )
    yield Section("Means (ratings run from 1 to 5)", _rows(results.means, sign=""))
    yield Section("Each system's mean less people's", _rows(results.against_human, sign="+"))
    rows = [
        ["Author" if question == CALLED_MACHINE else label, f"{alpha:.2f}" if alpha else _NONE]
        for question, label in _QUESTIONS.items()
        for alpha in [results.agreement[question]]
    ]
    title = "Agreement between raters (1 is full, 0 is chance)"
    yield Section(title, [["", "Krippendorff's alpha"], *rows])


def _rows(columns: Mapping[str, Figures], sign: str) -> list[list[str]]:
    rows = [["", *columns]]
    for question, label in _QUESTIONS.items():
        spec = f"{sign}.0f" if question == CALLED_MACHINE else f"{sign}.2f"
        estimates = (figures[question] for figures in columns.values())
        rows.append([label, *(format(one, spec) if one else _NONE for one in estimates)])
    return rows
