"""Every choice that shapes a result, from code, flags or a TOML file."""

import difflib
import os
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictInt,
    StringConstraints,
    ValidationError,
    field_validator,
    model_validator,
)

from vidgist.stages.core.errors import SettingsError, VidgistError

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_Texts = Annotated[
    tuple[_Text, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
]
_Question = Annotated[
    _Text, Field(max_length=2000), AfterValidator(lambda text: " ".join(text.split()))
]
_File = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]

_MASKS = ("mask_everyone", "mask_terms", "mask_organizations", "mask_places", "spacy_pipeline")
_MODELS = ("summarizer", "selector", "asr_model", "spacy_pipeline")
_FLAG_SPELLINGS = {"keep_name": "keep_names", "mask_term": "mask_terms"}


class Settings(BaseModel):
    """Where a field is None, the stage chooses. A wrong value raises SettingsError."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    force_asr: bool = False
    audio_track: Annotated[StrictInt, Field(ge=1)] | None = None
    cookies: _File | None = None
    proxy: _Text | None = Field(default=None, repr=False)

    asr_model: _Text | None = None
    language: _Text | None = None
    vocabulary: _Texts = ()

    trim: bool = True

    anonymize: bool = True
    mask_everyone: bool = False
    keep_names: _Texts = ()
    mask_terms: _Texts = ()
    mask_organizations: bool = False
    mask_places: bool = False
    spacy_pipeline: _Text | None = None
    names_file: _File | None = None

    summarizer: _Text | None = None
    selector: _Text | None = None
    points: Annotated[StrictInt, Field(ge=0)] | None = None
    words: Annotated[StrictInt, Field(ge=1)] | None = None
    query: _Question | None = Field(default=None, repr=False)
    check: bool = True
    server: _Text | None = None

    device: Annotated[str, Field(pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")] = "auto"
    cache: bool = True

    @classmethod
    def load(cls, path: str | os.PathLike[str], **overrides: Any) -> Self:
        """Read a TOML file. Keyword arguments win over it."""
        values = _read_toml(Path(path))
        try:
            cls(**values)
        except SettingsError as error:
            raise SettingsError(f"In the settings file: {error}") from None
        if overrides.get("anonymize") is False:
            values = {key: values[key] for key in values.keys() - {*_MASKS, "names_file"}}
        return cls(**{**values, **overrides})

    @field_validator("language")
    @classmethod
    def _name_language_by_code(cls, language: str | None) -> str | None:
        if language is None or language.casefold() == "auto":
            return None
        from vidgist.stages.transcribe import check_language

        return check_language(language)

    @field_validator("server")
    @classmethod
    def _complete_address(cls, server: str | None) -> str | None:
        from vidgist.stages.summarize.server import base_url

        return server and base_url(server)

    @property
    def masks_more(self) -> bool:
        """Whether more is masked than by default."""
        return any(getattr(self, name) for name in _MASKS)

    def check_server(self) -> None:
        """Refuse a server that would be sent unmasked text, or that has no model named."""
        if self.server and not self.anonymize:
            raise SettingsError("A server is sent only anonymized text: turn anonymization on.")
        if self.server and not self.summarizer:
            raise SettingsError("Name one of the server's models with --summarizer.")

    @model_validator(mode="wrap")
    @classmethod
    def _check(cls, values: Any, validate: Callable[[Any], Self]) -> Self:
        try:
            settings = validate(values)
        except ValidationError as error:
            raise SettingsError(_explain(error)) from None
        for name in (*_MASKS, "names_file"):
            if getattr(settings, name) and not settings.anonymize:
                raise SettingsError(f"{name} has no effect while anonymization is off.")
        settings.check_server()
        return settings


def _explain(error: ValidationError) -> str:
    """Leaves the value out: it may be a name or a password."""
    fault = error.errors()[0]
    name = str(fault["loc"][0])
    if fault["type"] == "extra_forbidden":
        if name.removeprefix("no_") in ("trim", "anonymize", "check", "cache"):
            return f"Unknown setting {name!r}: write {name.removeprefix('no_')} = false."
        close = difflib.get_close_matches(name.casefold(), Settings.model_fields, n=1)
        return f"Unknown setting {name!r}" + (f": did you mean {close[0]}?" if close else ".")
    if name == "device":
        return "Wrong value for device: use auto, cpu, cuda, cuda:N or mps."
    cause = fault["msg"].replace("Input should", "it should").replace("valid tuple", "list")
    return f"Wrong value for {name}: {cause[0].lower()}{cause[1:]}."


def _read_toml(path: Path) -> dict[str, Any]:
    from vidgist.stages.ingest import decode_text

    try:
        table = tomllib.loads(decode_text(path.expanduser().read_bytes()))
    except OSError as error:
        raise SettingsError(f"The settings file cannot be read: {error.strerror}.") from None
    except (tomllib.TOMLDecodeError, VidgistError) as error:
        raise SettingsError(f"The settings file is not valid TOML: {error}") from None

    values: dict[str, Any] = {}
    for written, value in table.items():
        key = written.replace("-", "_")
        key = _FLAG_SPELLINGS.get(key, key)
        if key in values:
            raise SettingsError(f"The settings file sets {key} twice.")
        if isinstance(value, str) and (
            key in ("cookies", "names_file") or (key in _MODELS and value.startswith("."))
        ):
            value = str(path.absolute().parent / Path(value).expanduser())
        values[key] = value
    return values
