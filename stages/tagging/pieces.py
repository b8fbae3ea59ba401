"""Turns words into the encoder's input, alike in training and in use."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from tokenizers import Tokenizer

ENCODER = "FacebookAI/roberta-base"
ENCODER_FILES = ("config.json", "tokenizer.json", "model.safetensors")
WINDOW = 192
"""The most tokens that the encoder reads at once."""
FRAME = 4
"""The most tokens that `frame` adds."""

_MOST_PIECES = 12


class Pieces:
    def __init__(self, encoder_folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(encoder_folder / "tokenizer.json"))
        self._open, self._close, self._more = self._tokenizer.encode(
            "<s></s><mask>", add_special_tokens=False
        ).ids
        self._tokenizer.encode_special_tokens = True  # A spoken "<s>" is text.
        self.of = lru_cache(maxsize=100_000)(self._encode)

    def _encode(self, word: str) -> list[int]:
        # The start of a very long word, such as a URL, says enough about it.
        text = " " + word[:100].replace("’", "'")
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return ids[:_MOST_PIECES]

    def frame(
        self, words: Sequence[str], *, opens: bool, closes: bool
    ) -> tuple[list[int], list[int]]:
        """The tokens of a window, and the bounds of its words among them.

        A marker shows where the recording goes on, since a greeting counts most at its start.
        """
        tokens = [self._open] if opens else [self._open, self._more]
        bounds = [len(tokens)]
        for word in words:
            tokens += self.of(word)
            bounds.append(len(tokens))
        return tokens + ([self._close] if closes else [self._more, self._close]), bounds
