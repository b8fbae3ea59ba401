"""How stages report progress without printing: the caller installs a display."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Update = Callable[[float, float | None], None]
"""Takes the amount done so far and the total, if that is known."""

Display = Callable[[str], AbstractContextManager[Update]]

_display: ContextVar[Display | None] = ContextVar("display", default=None)


def task(label: str) -> AbstractContextManager[Update]:
    """Announce a slow step. The label is shown as it is, so it must hold no user text."""
    display = _display.get()
    return display(label) if display else nullcontext(lambda done, total: None)


@contextmanager
def showing(display: Display) -> Iterator[None]:
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)
