"""What a chat model is asked, whether it runs here or on a server."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Request:
    instruction: str
    text: str
    opening: str
    """The first words of the reply, which the model continues."""
    max_tokens: int
    is_finished: Callable[[str], bool]
    """Given the reply so far, whether to stop."""
    next_words: tuple[str, ...] = ()
    """If there are any, the opening goes on with one of these."""
    examples: tuple[tuple[str, str], ...] = ()
    """Earlier turns: a text, and the reply that it should get."""
    avoided_words: tuple[str, ...] = ()
    favoured_words: tuple[str, ...] = ()
    """These are preferred, as is punctuation, unless the model is much surer of another."""
    is_terse: bool = False
    """Whether a sentence ends at a comma where the model could well have ended it."""


class Writer(Protocol):
    def reply(self, requests: Sequence[Request], label: str) -> list[str]:
        """A reply for each request, ending in "…" if it was cut short."""
