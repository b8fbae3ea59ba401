"""What became of a file's rows."""

from collections import Counter

from pydantic import BaseModel, Field


class Census(BaseModel):
    kept: int = 0
    left_out: Counter[str] = Field(default_factory=Counter)
    """By cause."""
    first_places: dict[str, str] = {}

    def leave_out(self, cause: str, place: str) -> None:
        self.left_out[cause] += 1
        self.first_places.setdefault(cause, place)

    def __str__(self) -> str:
        causes = [
            f"{count:,} left out ({cause.rstrip('.')}; first: {self.first_places[cause]})"
            for cause, count in self.left_out.most_common()
        ]
        return ", ".join([f"{self.kept:,} rows", *causes])
