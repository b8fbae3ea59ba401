"""Reads a corpus."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path

from vidgist.corpora.records import BadRow, Pair


def read_corpus(
    location: str | Path, *, format: str = "auto", split: str | None = None, labelled: bool = True
) -> Iterator[Pair | BadRow]:
    path = Path(location)
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        for number, line in enumerate(lines, 1):
            try:
                row = json.loads(line)
                summary = row["summary"] if labelled else ""
                yield Pair(str(row.get("id", f"{path.name}:{number}")), row["text"], summary)
            except (ValueError, KeyError, TypeError):
                yield BadRow(f"{path}:{number}", "The line holds no text and summary.")
