"""Titled tables of figures, as text or Markdown."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tabulate import tabulate

from vidgist.render.common import printable
from vidgist.render.documents import escape


class Section(NamedTuple):
    title: str
    rows: Sequence[Sequence[str]] = ()
    """The headings first. Each row starts with its name."""


def lay_out(sections: Iterable[Section], *, markdown: bool) -> str:
    def clean(text: str) -> str:
        return escape(printable(text)) if markdown else printable(text)

    blocks = []
    for title, rows in sections:
        blocks.append(f"### {clean(title)}" if markdown else clean(title))
        if rows:
            table = tabulate(
                [[clean(name), *figures] for name, *figures in rows[1:]],
                [clean(heading) for heading in rows[0]],
                "pipe" if markdown else "simple",
                colalign=["left", *["right"] * len(rows[0][1:])],
                disable_numparse=True,
            )
            blocks.append(table)
    return "\n\n".join(blocks) + "\n"
