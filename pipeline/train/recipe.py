"""What to train, on what, and in which order."""

import hashlib
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from vidgist.stages.core.errors import SettingsError, VidgistError
from vidgist.stages.ingest import decode_text
from vidgist.stages.networks.bertsum.config import Architecture, Decoding, Strict
from vidgist.stages.summarize.bertsum import SHIPPED
from vidgist.train.gaps import Strategy

BUILT_IN = Path(__file__).parent / "recipes"
_SELF_CONTAINED = "quick"

Share = Annotated[float, Field(ge=0, lt=1)]


def _check_pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"it is no regular expression ({error})") from None
    return pattern


class Cleaning(Strict):
    punctuate: bool = True
    trim: bool = True
    anonymize: bool = True
    remove: tuple[Annotated[str, AfterValidator(_check_pattern)], ...] = ()
    """Patterns cut from each sentence of a text."""


class Gaps(Strict):
    selection: Strategy = "ind-orig"
    ratio: float = Field(default=0.3, gt=0, lt=1)
    visible: Share = 0.1
    """The share of the gaps that stay in the text, which teaches copying."""
    mask_tokens: bool = False


class Phase(Strict):
    name: str = Field(pattern=r"^\w[\w .+-]*$")
    train: str
    valid: str | None = None
    test: str | None = None
    format: str = "auto"
    text_column: str | None = None
    summary_column: str | None = None
    limit: PositiveInt | None = None
    cleaning: Cleaning = Cleaning()
    objective: Literal["summaries", "gap-sentences", "pyramid"] = "summaries"
    gaps: Gaps = Gaps()

    epochs: PositiveFloat | None = None
    steps: PositiveInt | None = None
    replay: Share = 0.0
    """The share of its examples that come from the phases before it."""

    @model_validator(mode="after")
    def _check_one_budget(self) -> Self:
        if self.epochs and self.steps:
            raise ValueError("give epochs or steps, not both")
        return self


class Optimizer(Strict):
    kind: Literal["adam", "muon"] = "adam"
    rate: PositiveFloat
    warmup: NonNegativeInt = 0
    weight_decay: float = Field(default=0.0, ge=0)


class Training(Strict):
    order: Literal["phases", "repeated", "shuffled"] = "phases"
    batch: PositiveInt = 32
    """Examples a step, over all processes."""
    micro_batch: PositiveInt = 16
    precision: Literal["auto", "bfloat16", "float32"] = "auto"
    seed: NonNegativeInt = 0

    schedule: Literal["linear", "noam"] = "linear"
    decay: float = Field(default=1.0, gt=0, le=1)
    """The last share of the steps, over which a linear schedule falls to zero."""
    encoder: Optimizer = Optimizer(rate=5e-5, warmup=20)
    head: Optimizer = Optimizer(rate=5e-4, warmup=20)
    clip: PositiveFloat | None = None

    label_smoothing: Share = 0.1
    sentence_dropout: Share = 0.0
    oracle_sentences: PositiveInt = 3

    validate_every: PositiveInt = 500
    validation_rows: PositiveInt = 500
    patience: PositiveInt | None = None
    keep: Literal["best", "last"] = "best"
    save_every: PositiveInt = 100
    compact: bool = False


class Recipe(Strict):
    model: Architecture
    decoding: Decoding = Decoding()
    training: Training = Training()
    start_from: str | None = None
    phases: tuple[Phase, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _check_phases(self) -> Self:
        if len({phase.name.casefold() for phase in self.phases}) < len(self.phases):
            raise ValueError("two phases have the same name")
        if self.phases[0].replay:
            raise ValueError("the first phase has nothing to replay")
        if self.model.kind == "seq2seq" and self.training.compact:
            raise ValueError("only a BertSum can be compact")
        unread = [
            *self.model.model_fields_set - {"kind", "pretrained"},
            *self.decoding.model_fields_set,
        ]
        if self.model.kind == "seq2seq" and unread:
            raise ValueError(f"{min(unread)} has no effect on a seq2seq model")
        return self

    def digest(self) -> str:
        """Of what a run must not change: not where its files lie, nor its use of memory."""
        lasting = self.model_dump_json(
            exclude={
                "model": {"pretrained", "extractor"},
                "decoding": True,
                "start_from": True,
                "training": {"micro_batch", "save_every"},
                "phases": {"__all__": {"train", "valid", "test"}},
            },
            exclude_defaults=True,
        )
        return hashlib.sha256(f"{Path(self.model.pretrained).name} {lasting}".encode()).hexdigest()

    def overridden(self, start_from: str | None, limit: int | None) -> Self:
        phases = tuple(
            phase.model_copy(
                update={"limit": min(filter(None, (phase.limit, limit)), default=None)}
            )
            for phase in self.phases
        )
        start_from = _find(start_from, Path.cwd()) or self.start_from
        return self.model_copy(update={"phases": phases, "start_from": start_from})


def built_in_recipes() -> list[str]:
    return sorted(path.stem for path in BUILT_IN.glob("*.toml"))


def load_recipe(name: str | Path, data: Path | None = None) -> Recipe:
    """A file, or a built-in recipe. Its corpora lie under `data`, or else beside the file."""
    path = Path(name).expanduser()
    if not path.is_file():
        if str(name) not in built_in_recipes():
            raise SettingsError(
                f"The recipe is neither a file nor one of {', '.join(built_in_recipes())}."
            )
        path = BUILT_IN / f"{name}.toml"
        if data is None and str(name) != _SELF_CONTAINED:
            raise SettingsError(
                f"The recipe {name} needs --data: a folder that holds cnndm, wikihow and how2."
            )
    try:
        table = tomllib.loads(decode_text(path.read_bytes()))
    except OSError as error:
        raise SettingsError(f"The recipe cannot be read: {error.strerror}.") from None
    except (tomllib.TOMLDecodeError, VidgistError) as error:
        raise SettingsError(f"The recipe is not valid TOML: {error}") from None
    try:
        recipe = Recipe.model_validate(_with_shared_cleaning(table))
    except ValidationError as error:
        raise SettingsError(_explain(error)) from None
    return _located(recipe, path.absolute().parent, data)


def _with_shared_cleaning(table: dict[str, Any]) -> dict[str, Any]:
    """A [cleaning] table at the top holds the defaults of every phase."""
    if isinstance(table.get("cleaning"), dict) and isinstance(table.get("phases"), list):
        shared = table.pop("cleaning")
        for phase in table["phases"]:
            if isinstance(phase, dict) and isinstance(own := phase.get("cleaning", {}), dict):
                phase["cleaning"] = shared | own
    return table


def _find(name: str | None, folder: Path) -> str | None:
    """What is not on disk may be a name on the hub, or a shipped model's."""
    if name is None or name in SHIPPED or not (path := folder / Path(name).expanduser()).exists():
        return name
    return str(path.resolve())


def _located(recipe: Recipe, home: Path, data: Path | None) -> Recipe:
    corpora = home if data is None else data.expanduser()
    phases = tuple(
        phase.model_copy(
            update={key: _find(getattr(phase, key), corpora) for key in ("train", "valid", "test")}
        )
        for phase in recipe.phases
    )
    named = recipe.model.model_fields_set & {"pretrained", "extractor"}
    models = {key: _find(getattr(recipe.model, key), home) for key in named}
    return recipe.model_copy(
        update={
            "phases": phases,
            "model": recipe.model.model_copy(update=models),
            "start_from": _find(recipe.start_from, home),
        }
    )


def _explain(error: ValidationError) -> str:
    faults = error.errors()
    # A misspelt key also makes the right one missing.
    fault = next((each for each in faults if each["type"] == "extra_forbidden"), faults[0])
    place = ".".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
    if fault["type"] == "extra_forbidden":
        return f"The recipe has an unknown setting, {place}."
    if fault["type"] == "missing":
        return f"The recipe lacks {place}."
    cause = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    return f"The recipe is wrong{f' at {place}' if place else ''}: {cause[0].lower()}{cause[1:]}."
