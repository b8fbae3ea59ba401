"""The key to a study, and the file that the page saves for a rater."""

from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, StrictInt, ValidationError

from vidgist.stages.core.errors import InputError
from vidgist.stages.ingest import decode_text
from vidgist.tables.lines import explaining

PAGE_FILE, KEY_FILE = "study.html", "key.json"
HUMAN = "human"

CRITERIA = {
    "fluency": "Does it read naturally, with sound grammar?",
    "usefulness": "Does it help you decide whether to watch the video?",
    "succinctness": "Is it brief, with nothing repeated or beside the point?",
    "consistency": "Does it hold together, with nothing confusing or contradictory?",
    "realism": "Is it plausible, with nothing far-fetched or odd?",
}
SCALE = ("bad", "poor", "fair", "good", "great")

_LARGEST_FILE = 20_000_000
_Rating = Annotated[StrictInt, Field(ge=1, le=len(SCALE))] | None
_Record = TypeVar("_Record", bound=BaseModel)


class Item(BaseModel):
    source: str
    """HUMAN, or the name of a file of predictions."""
    id: str
    """That of its row there."""
    text: str


class Key(BaseModel):
    format_version: Literal[1] = 1
    study: str
    """A digest of what the page shows, which ties answers to it."""
    seed: int
    items: Annotated[list[Item], Field(min_length=2)]


class Answer(BaseModel):
    model_config = ConfigDict(extra="forbid")

    author: Literal["human", "machine"] | None = None
    fluency: _Rating = None
    usefulness: _Rating = None
    succinctness: _Rating = None
    consistency: _Rating = None
    realism: _Rating = None


class Sheet(BaseModel):
    study: str
    rater: str
    """Drawn at random by the page, which asks for no name."""
    saved: AwareDatetime
    answers: list[Answer]
    """In the order of the key's items."""


def read_record(path: Path, kind: type[_Record], noun: str) -> _Record:
    with explaining(noun), path.open("rb") as file:
        data = file.read(_LARGEST_FILE + 1)
    if len(data) > _LARGEST_FILE:
        raise InputError(f"The {noun} is larger than the limit of {_LARGEST_FILE // 10**6} MB.")
    try:
        return kind.model_validate_json(decode_text(data))
    except InputError:
        raise InputError(f"The {noun} is not text.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        cause = ": ".join(filter(None, (".".join(map(str, fault["loc"])), fault["msg"])))
        raise InputError(f"The {noun} is damaged, or is another kind of file ({cause}).") from None
