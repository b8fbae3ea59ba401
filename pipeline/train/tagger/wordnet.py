"""Reads the nouns of a WordNet 3 database folder, such as Debian's wordnet-base installs."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

PLACES = 15
PEOPLE = 18


class Noun(NamedTuple):
    lemmas: list[str]
    category: int
    is_instance: bool
    gloss: str


def read_nouns(folder: Path) -> Iterator[Noun]:
    for line in (folder / "data.noun").read_text("utf-8").splitlines():
        if not line.startswith(" "):
            entry, _, gloss = line.partition(" | ")
            fields = entry.split()
            lemmas = [lemma.replace("_", " ") for lemma in fields[4::2][: int(fields[3], 16)]]
            yield Noun(lemmas, int(fields[1]), "@i" in fields, gloss.strip())
