"""What anonymization takes and gives."""

from dataclasses import dataclass, field
from typing import NamedTuple

from vidgist.stages.core.transcript import Transcript


@dataclass(frozen=True, slots=True)
class AnonymizeOptions:
    mask_everyone: bool = False
    """Mask historical figures too."""
    keep_names: tuple[str, ...] = ()
    mask_terms: tuple[str, ...] = ()
    mask_organizations: bool = False
    mask_places: bool = False
    spacy_pipeline: str | None = None
    """An installed spaCy pipeline whose entities are masked as well."""


@dataclass(frozen=True, slots=True)
class Anonymized:
    transcript: Transcript
    names: dict[str, tuple[str, ...]] = field(default_factory=dict, repr=False)
    """Each person's label, and the spellings that it hides."""
    kept_names: tuple[str, ...] = ()
    """The historical figures that were left in."""
    options: AnonymizeOptions = field(default_factory=AnonymizeOptions, repr=False)


class Edit(NamedTuple):
    """Characters to replace with a label."""

    start: int
    end: int
    label: str
