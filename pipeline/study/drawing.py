"""Draws the summaries for a study, and takes out what would give their authors away."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, islice

from vidgist.corpora import fingerprint, plain
from vidgist.evaluate.predictions import Prediction
from vidgist.evaluate.sentences import split_sentences
from vidgist.render.common import printable
from vidgist.study.records import HUMAN, Item

_TYPEWRITER = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": " - "})
_SPACED_HYPHEN = re.compile(r"(?<=\w) -\s(?=\w)")
_QUOTATION = re.compile(r'"([^"]*)"')
_CLOSED = re.compile(r"[.?!…,;:-][\"')\]]*$")


def draw(systems: Mapping[str, Sequence[Prediction]], count: int, seed: int) -> list[Item]:
    """Up to `count` summaries, half of them people's, shuffled.

    No video comes twice, since two summaries of one would be told apart by comparing them.
    """
    generator = random.Random(seed)
    used: set[bytes] = set()

    def candidates(source: str, rows: Sequence[Prediction]) -> Iterator[Item]:
        for row in generator.sample(rows, len(rows)):
            text = row.summary if source == HUMAN else row.prediction
            marks = {fingerprint(text), fingerprint(row.summary)}
            # A prediction that is its reference word for word has no one author.
            if text and row.summary and not marks & used and (source == HUMAN or len(marks) == 2):
                used.update(marks)
                yield Item(source=source, id=row.id, text=text)

    machines = [candidates(name, rows) for name, rows in systems.items()]
    people = candidates(HUMAN, [row for rows in systems.values() for row in rows])
    turns = cycle([pool for machine in machines for pool in (machine, people)])
    items = []
    for pool in islice(turns, count):
        if (item := next(pool, None)) is None:
            break
        items.append(item)
    generator.shuffle(items)
    return items


def even_sentences(text: str) -> list[str]:
    """Spelled one way, whether the text was typed, tokenized or generated."""
    if plain(text) != text:
        text = _SPACED_HYPHEN.sub("-", plain(text))
    text = _QUOTATION.sub(lambda quoted: f'"{quoted[1].strip()}"', text.translate(_TYPEWRITER))
    sentences = map(printable, split_sentences(text))
    return [line if _CLOSED.search(line) else f"{line}." for line in sentences if line]
