"""What an evaluation found."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vidgist.corpora import BadRow
from vidgist.evaluate.bootstrap import Estimate
from vidgist.evaluate.scores import METRICS, Scores


@dataclass(frozen=True, eq=False)
class Table:
    """A system and its baselines on the same examples."""

    system: str
    scores: Mapping[str, Scores]
    """By name, the system first."""
    lengths: Mapping[str, NDArray[np.int64]]
    """The words in each summary, by the same names and "references"."""

    def __len__(self) -> int:
        return len(self.scores[self.system])

    @property
    def leads(self) -> dict[str, dict[str, Estimate]]:
        """The system's lead over each baseline, by metric."""
        own = self.scores[self.system]
        return {name: own.minus(other) for name, other in self.scores.items() if other is not own}

    def where(self, chosen: NDArray[np.bool_]) -> "Table":
        return Table(
            self.system,
            {name: scores.where(chosen) for name, scores in self.scores.items()},
            {name: words[chosen] for name, words in self.lengths.items()},
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "examples": len(self),
            "scores": {
                name: {metric: _rounded(scores[metric]) for metric in METRICS}
                for name, scores in self.scores.items()
            },
            "leads": {
                name: {metric: _rounded(lead) for metric, lead in leads.items()}
                for name, leads in self.leads.items()
            },
            "words": {name: round(float(words.mean()), 1) for name, words in self.lengths.items()},
        }


@dataclass(frozen=True, slots=True)
class FailedPair:
    """It was scored as an empty prediction."""

    id: str
    cause: str


@dataclass(frozen=True, eq=False)
class Evaluation:
    table: Table
    predictions: Mapping[str, Sequence[str]] = field(repr=False)
    """What the system and each baseline said, in the corpus's order."""
    failed: Sequence[FailedPair]
    bad_rows: Sequence[BadRow]
    """They hold no pair, and so are in no score."""
    warnings: Sequence[str]
    close: float | None = None
    """With a training corpus, the cosine at which a text in it is a close neighbour."""
    novel: Table | None = None
    """The examples that have no close neighbour, if there are any."""

    @property
    def scores(self) -> Scores:
        """The system's own."""
        return self.table.scores[self.table.system]

    def to_dict(self) -> dict[str, Any]:
        return {
            "format_version": 1,
            "system": self.table.system,
            **self.table.to_dict(),
            "close": self.close,
            "novel": self.novel.to_dict() if self.novel else None,
            "failed": [asdict(failure) for failure in self.failed],
            "bad_rows": [asdict(row) for row in self.bad_rows],
            "warnings": list(self.warnings),
        }


def _rounded(estimate: Estimate) -> dict[str, float]:
    return {name: round(value, 3) for name, value in asdict(estimate).items()}
