"""The baselines that copy from a training corpus, which show how formulaic the references are."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from vidgist.cache import Cache, Entry, code_version, file_state, make_key, model_version
from vidgist.corpora import BadRow, Pair, read_corpus
from vidgist.corpora.splits import split_of_file
from vidgist.stages.core import progress


@dataclass(frozen=True, slots=True)
class Copies:
    constant: str
    summaries: list[str]
    """For each text, the summary of the most similar training text."""
    cosines: list[float]
    bad_rows: int


def copy_from(training: str, texts: Sequence[str], cache: Cache) -> Copies:
    path = Path(training).expanduser()
    key = make_key(
        [code_version(package) for package in ("evaluate", "corpora")],
        file_state(path) if path.is_file() else model_version(training),
        [hashlib.sha256(text.encode(errors="replace")).digest() for text in texts],
    )
    if known := cache.get(key, Copies):
        return known.value
    with progress.task("Searching the training corpus"):
        copies = _search(training, texts)
    cache.put(key, Entry.of(copies))
    return copies


def _search(training: str, texts: Sequence[str]) -> Copies:
    from vidgist.evaluate.constant import best_constant
    from vidgist.evaluate.nearest import nearest

    summaries: list[str] = []
    bad_rows: list[BadRow] = []
    # A file may be of any split. From a whole corpus, only the training split may be copied.
    split = split_of_file(Path(training).name) or "train"

    def training_texts() -> Iterator[str]:
        for row in read_corpus(training, split=split):
            if isinstance(row, Pair):
                summaries.append(row.summary)
                yield row.text
            else:
                bad_rows.append(row)

    neighbours = nearest(texts, training_texts())
    return Copies(
        best_constant(summaries),
        [summaries[place] for place, _ in neighbours],
        [cosine for _, cosine in neighbours],
        len(bad_rows),
    )
