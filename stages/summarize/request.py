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
    least_words: int = 0
    """The model may not end its reply before it has this many."""


class Writer(Protocol):
    def reply(self, requests: Sequence[Request], label: str) -> list[str]:
        """A reply for each request, ending in "…" if it was cut short."""
