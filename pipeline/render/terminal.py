"""The document in colour, wrapped to the terminal."""

import sys

from vidgist.render import documents
from vidgist.render.common import clock
from vidgist.render.outline import Entry, outline
from vidgist.result import Result

_WIDEST = 100


def terminal(result: Result, styled: bool | None) -> str:
    if not (sys.stdout.isatty() if styled is None else styled):
        return documents.text(result)
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    console = Console(force_terminal=True)
    console.width = min(console.width, _WIDEST)

    def show(entries: list[Entry], *, bullet: str = "", gap: int = 0) -> None:
        """Strings go to Rich only inside Text, which never reads them as markup."""
        margins = [clock(entry.start) or ("" if entry.number else bullet) for entry in entries]
        table = Table.grid(padding=(0, 2, gap, 0))
        if any(margins):
            table.add_column(justify="right", style="cyan", no_wrap=True)
        table.add_column(overflow="fold")
        for margin, entry in zip(margins, entries, strict=True):
            separator = ": " if entry.lead and entry.text else ""
            number = f"{entry.number}. " if entry.number else ""
            words = Text.assemble((number, "bold"), (entry.lead, "bold"), separator, entry.text)
            table.add_row(*([Text(margin), words] if table.columns[1:] else [words]))
        console.print(table)

    document = outline(result)
    with console.capture() as captured:
        if document.title:
            console.print(Text(document.title, "bold"), end="\n\n")
        show(document.body, gap=1)
        for line in documents.said_at(map(clock, document.sources)):
            console.print(Text(line, "cyan"))
        for heading, entries in document.lists.items():
            console.line()
            console.print(Text(heading, "bold"))
            show(entries, bullet="•")
    return "".join(line.rstrip() + "\n" for line in captured.get().splitlines())
