"""What a run has come to, as it is returned and written to report.json."""

from pydantic import BaseModel

from vidgist.train.census import Census
from vidgist.train.history import Validation


class TrainingReport(BaseModel):
    format_version: int = 1
    finished: bool
    parameters: int
    steps: int
    examples: int
    seconds: float
    """Spent learning, without preparation and validation."""
    kept_step: int
    """The step whose weights the folder holds."""
    stopped_early: list[str]
    collapsed: bool
    """The model gives nearly every text the same summary."""
    rows: dict[str, dict[str, Census]]
    """By phase and split."""
    validations: list[Validation]

    def to_json(self) -> str:
        """Without the places of rows, since a file can be named after someone."""
        places = {"rows": {"__all__": {"__all__": {"first_places"}}}}
        return self.model_dump_json(indent=1, exclude=places)

    def losses_by_phase(self) -> list[list[str]]:
        """A table, with its header: each corpus's loss after each phase shows what is forgotten."""
        return [
            ["Validation loss", *self.rows],
            *(
                [f"after {each.phase}", *(f"{each.loss[name]:.3f}" for name in self.rows)]
                for each in self.validations
                if each.ends_phase
            ),
        ]
