"""What a checkpoint's config.json says."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
    model_validator,
)

from vidgist.stages.core.errors import ModelError

MODEL_TYPE = "vidgist-bertsum"
CONFIG_FILE, WEIGHTS_FILE, TOKENIZER_FILE = "config.json", "model.safetensors", "tokenizer.json"
FORMAT_VERSION = 1


class Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Architecture(Strict):
    """The defaults are the paper's."""

    kind: Literal["ext", "abs", "matchsum", "seq2seq"]
    pretrained: str = "google-bert/bert-base-uncased"
    encoder_layers: PositiveInt | None = None
    """Keep only this many of the encoder's layers, from the lowest."""
    frozen_layers: NonNegativeInt | None = None
    """If set, the embeddings and this many layers are not trained."""
    encoder_dropout: float = Field(default=0.1, ge=0, lt=1)
    window: int = Field(default=512, ge=16)

    bare: bool = False
    """Read and write lower case without punctuation, the one form that every corpus has."""
    skipped_words: tuple[str, ...] = ()
    """Words too common to be worth the encoder's time."""
    hints: bool = False
    """Tell the head how often each token occurs, and how near either end it stands."""

    layers: PositiveInt | None = None
    """Inter-sentence layers (2), or the decoder's (6)."""
    heads: PositiveInt = 8
    feed_forward: PositiveInt = 2048
    dropout: float = Field(default=0.1, ge=0, lt=1)

    pooling: Literal["cls", "mean"] = "cls"
    positions: PositiveInt = 100
    """Later sentences share the last position."""

    copy_attention: bool = False
    shared_memory: bool = False
    """All decoder layers attend to the same keys and values."""
    vocabulary: int | None = Field(default=None, ge=16)
    """Generate only this many of the summaries' commonest tokens; the rest must be copied."""

    extractor: str = "bertsum-ext"
    """The model that prunes for MatchSum."""

    @property
    def depth(self) -> int:
        return self.layers or (6 if self.kind == "abs" else 2)

    @model_validator(mode="after")
    def _check_rare_words_can_be_written(self) -> Self:
        if self.vocabulary and not self.copy_attention:
            raise ValueError("a trimmed vocabulary needs copy_attention")
        return self


class Decoding(Strict):
    sentences: PositiveInt = 3
    """The most that an extractive summary holds."""
    words: PositiveInt | None = None
    """It ends sooner when it has about this many words."""
    block_trigrams: bool = True

    beams: int = Field(default=5, ge=1, le=32)
    length_penalty: float = 0.95
    min_tokens: NonNegativeInt = 20
    max_tokens: int = Field(default=140, ge=2, le=1000)
    samples: int = Field(default=0, ge=0, le=64)
    """Sampled summaries, from which to learn what tokens the search should be rewarded for."""
    consensus: float = Field(default=3.0, ge=0)
    """The reward for a token that is sure to occur, in the units of a log-chance."""
    break_even: float = Field(default=0.05, ge=0, le=1)
    """A token that is less likely to occur is penalized."""

    pruned_to: int = Field(default=5, ge=1, le=12)
    """MatchSum's candidates are drawn from this many top sentences..."""
    candidate_sizes: tuple[PositiveInt, ...] = Field(default=(2, 3), min_length=1)
    """...in sets of these sizes."""


class Specials(Strict):
    pad: int
    cls: int
    sep: int
    mask: int
    unknown: int


class Config(Strict):
    model_type: str = MODEL_TYPE
    format_version: int = FORMAT_VERSION
    model: Architecture
    decoding: Decoding = Decoding()
    specials: Specials
    encoder: dict[str, Any]
    """The encoder's own configuration."""
    output_tokens: tuple[int, ...] | None = None
    compact: bool = False
    """The weights are 8-bit differences from the pretrained encoder."""
    base: float | None = None
    """A checksum of that encoder's weights."""

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            config = cls.model_validate_json((folder / CONFIG_FILE).read_bytes())
        except (OSError, ValidationError):
            raise ModelError(
                f"The checkpoint {folder} has a {CONFIG_FILE} that is damaged, or is from a "
                "later vidgist."
            ) from None
        if config.format_version > FORMAT_VERSION:
            raise ModelError(f"The checkpoint {folder} is from a later vidgist.")
        for name in (WEIGHTS_FILE, TOKENIZER_FILE):
            if not (folder / name).is_file():
                raise ModelError(f"The checkpoint {folder} has no {name}.")
        return config
