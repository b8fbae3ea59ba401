"""An evaluation as tables."""

from collections.abc import Iterator

from vidgist.evaluate.evaluation import Evaluation, Table
from vidgist.evaluate.grid import Section
from vidgist.evaluate.scores import METRICS


def sections(evaluation: Evaluation) -> Iterator[Section]:
    table = evaluation.table
    yield from _sections(table, f"Scores on {_pairs(len(table))}, with 95% intervals")
    if evaluation.close is not None:
        rule = f"no close training neighbour (cosine under {evaluation.close:g})"
        if novel := evaluation.novel:
            yield from _sections(novel, f"Scores on the {_pairs(len(novel))} with {rule}")
        else:
            yield Section(f"There is no pair with {rule}")


def _sections(table: Table, title: str) -> Iterator[Section]:
    rows = [["", *METRICS.values(), "Words"]]
    for name, words in table.lengths.items():
        scores = table.scores.get(name)
        cells = [f"{scores[metric]:.1f}" if scores else "" for metric in METRICS]
        rows.append([name, *cells, f"{words.mean():.0f}"])
    yield Section(title, rows)
    if leads := table.leads:
        rows = [[name, *(f"{lead[m]:+.1f}" for m in METRICS)] for name, lead in leads.items()]
        title = f"Lead of {table.system} over each baseline, with paired intervals"
        yield Section(title, [["", *METRICS.values()], *rows])


def _pairs(count: int) -> str:
    return f"{count:,} pair{'s' * (count != 1)}"
