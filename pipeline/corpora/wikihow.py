"""WikiHow's two tables: wikihowAll.csv has an article a row, and wikihowSep.csv a step a row."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from vidgist.corpora.records import BadRow, CorpusFile, Pair, Wanted, checked, unreadable_row
from vidgist.tables import read_rows
from vidgist.tables.cells import NoColumnError, plain_heading

_LONGEST_SUMMARY = 0.75
"""As a share of the text. The corpus's authors leave out the rest."""
# Steps were joined with commas. "etc., and" is no such join.
_JOIN = re.compile(r"(?<=[.!?]);?\s++,|(?<=[.!?]);?,(?=\s*+[A-Z\r\n,])|,(?=[\r\n])")
_STRAY_MARKS = re.compile(r"^[\s,;]+|(?<=[.!?])[,;]+$")


class _Row(NamedTuple):
    place: str
    title: str
    headline: str
    text: str
    is_step: bool


def find_columns(headings: tuple[str, ...]) -> list[str]:
    found = {plain_heading(heading): heading for heading in headings}
    if not found.keys() >= {"title", "headline", "text"}:
        raise NoColumnError('WikiHow has the columns "headline", "title" and "text".')
    return [found["title"], found["headline"], found["text"]]


def read_wikihow(file: CorpusFile, wanted: Wanted) -> Iterator[Pair | BadRow]:
    for _, run in groupby(_rows(file), _article_of):
        rows = list(run)
        yield from (row for row in rows if isinstance(row, BadRow))
        steps = [row for row in rows if isinstance(row, _Row)]
        if steps and file.lists.include(steps[0].title, wanted.split, file.split):
            yield _article(steps, wanted)


def _rows(file: CorpusFile) -> Iterator[_Row | BadRow]:
    for number, row in read_rows(file.path, find_columns):
        place = f"{file.name}:{number}"
        if isinstance(row, str):
            yield unreadable_row(place, row)
            continue
        title, headline, text = (str(row[h] or "").strip() for h in find_columns(tuple(row)))
        if title:
            yield _Row(place, title, headline, text, "overview" in map(plain_heading, row))
        else:
            yield BadRow(place, "The row has no title.")


def _article_of(row: _Row | BadRow) -> str:
    return row.title if isinstance(row, _Row) and row.is_step else row.place


def _article(steps: list[_Row], wanted: Wanted) -> Pair | BadRow:
    place = steps[0].place
    text, summary = _lines(step.text for step in steps), _lines(step.headline for step in steps)
    if wanted.labelled and text and len(summary) >= _LONGEST_SUMMARY * len(text):
        return BadRow(place, "The summary is nearly as long as the text, or longer.")
    return checked(Pair(steps[0].title, text, summary), place, wanted)


def _lines(cells: Iterable[str]) -> str:
    lines = _JOIN.sub("\n", "\n".join(cells)).splitlines()
    return "\n".join(filter(None, (_STRAY_MARKS.sub("", line.strip()) for line in lines)))
