"""Reads, checks and cleans each phase's corpus, once."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice
from pathlib import Path

import numpy as np
from filelock import FileLock

from vidgist.cache import file_state, make_key, model_version
from vidgist.corpora import BadRow, HeldOut, Pair, read_corpus
from vidgist.files import replacing
from vidgist.stages.core import progress
from vidgist.stages.core.errors import InputError
from vidgist.stages.core.folders import cache_folder
from vidgist.train.cleaning import clean, cleaning_version
from vidgist.train.examples import Example, Examples
from vidgist.train.recipe import Phase, Recipe

VERSION = 1
LONGEST_TEXT, LONGEST_SUMMARY = 100_000, 600
"""In words."""

_WORDS_A_GROUP = 20_000
_HELD_BACK = 0.1


@dataclass
class Census:
    """What became of a file's rows."""

    kept: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    first_places: dict[str, str] = field(default_factory=dict)

    def leave_out(self, cause: str, place: str) -> None:
        self.left_out[cause] += 1
        self.first_places.setdefault(cause, place)

    def __str__(self) -> str:
        causes = [
            f"{count:,} left out ({cause.rstrip('.')}; first: {self.first_places[cause]})"
            for cause, count in self.left_out.most_common()
        ]
        return ", ".join([f"{self.kept:,} rows", *causes])


@dataclass(frozen=True, slots=True)
class Corpus:
    phase: Phase
    train: Examples
    valid: Examples
    census: dict[str, Census]
    """By split."""
    version: str


def prepare(recipe: Recipe, device: str) -> list[Corpus]:
    for phase in recipe.phases:  # A wrong path in the last phase must not wait for the first.
        for split in ("train", "valid", "test"):
            if getattr(phase, split):
                next(_read(phase, split), None)
    return [_prepare_phase(phase, recipe, device) for phase in recipe.phases]


def _prepare_phase(phase: Phase, recipe: Recipe, device: str) -> Corpus:
    held_out = [(each, s) for each in recipe.phases for s in ("valid", "test") if getattr(each, s)]
    rows = recipe.training.validation_rows
    train, census, version = _prepared(phase, "train", phase.limit, held_out, device)
    if phase.valid:
        valid, valid_census, _ = _prepared(phase, "valid", rows, [], device)
        return Corpus(phase, train, valid, {"train": census, "valid": valid_census}, version)
    if len(train) < 2:
        raise InputError(f"The phase {phase.name} needs at least two usable rows.")
    count = min(rows, max(round(len(train) * _HELD_BACK), 1))
    held, rest = np.split(np.random.default_rng(0).permutation(len(train)), [count])
    census.kept -= count
    splits = {"train": census, "valid": Census(count)}
    return Corpus(phase, train.only(np.sort(rest)), train.only(np.sort(held)), splits, version)


def _prepared(
    phase: Phase, split: str, limit: int | None, held_out: Sequence[tuple[Phase, str]], device: str
) -> tuple[Examples, Census, str]:
    sources = [_version(*source) for source in [(phase, split), *held_out]]
    key = make_key(VERSION, sources, limit, phase.objective, cleaning_version(phase.cleaning))
    path = cache_folder("corpora") / f"{key}.jsonl"
    receipt = path.with_suffix(".json")
    with FileLock(path.with_suffix(".lock")):
        if not (receipt.exists() and path.exists()):
            census = Census()
            pairs = _usable(_read(phase, split), _held_out(held_out), census)
            with replacing(path, private=True) as file:
                for example in islice(_cleaned(pairs, phase, limit, census, device), limit):
                    example.write(file)
                    census.kept += 1
            with replacing(receipt, private=True) as file:
                file.write(json.dumps(vars(census)).encode())
    stored = json.loads(receipt.read_bytes())
    census = Census(stored["kept"], Counter(stored["left_out"]), stored["first_places"])
    if not census.kept:
        raise InputError(f"The {split} split of {phase.name} has nothing to use: {census}.")
    return Examples.open(path), census, key


def _read(phase: Phase, split: str) -> Iterator[Pair | BadRow]:
    labelled = phase.objective == "summaries"
    try:
        yield from read_corpus(
            getattr(phase, split), format=phase.format, split=split, labelled=labelled
        )
    except InputError as error:
        raise InputError(f"The {split} split of {phase.name}: {error}") from None


def _version(phase: Phase, split: str) -> object:
    location = getattr(phase, split)
    state = file_state(Path(location))[:3] if Path(location).is_file() else model_version(location)
    return state, phase.format, split


def _held_out(sources: Sequence[tuple[Phase, str]]) -> dict[str, HeldOut]:
    return {
        split: HeldOut(
            row.text
            for phase, own in sources
            if own == split
            for row in _read(phase, split)
            if isinstance(row, Pair)
        )
        for split in sorted({split for _, split in sources})
    }


def _usable(
    rows: Iterable[Pair | BadRow], held_out: dict[str, HeldOut], census: Census
) -> Iterator[Pair]:
    for row in rows:
        if isinstance(row, BadRow):
            census.leave_out(row.cause, row.place)
        elif len(row.text.split()) > LONGEST_TEXT:
            census.leave_out(f"the text is over {LONGEST_TEXT:,} words", row.id)
        elif len(row.summary.split()) > LONGEST_SUMMARY:
            census.leave_out(f"the summary is over {LONGEST_SUMMARY} words", row.id)
        elif split := next((name for name, texts in held_out.items() if row.text in texts), None):
            census.leave_out(f"also in a {split} split", row.id)
        else:
            yield row


def _cleaned(
    pairs: Iterator[Pair], phase: Phase, limit: int | None, census: Census, device: str
) -> Iterator[Example]:
    def singles() -> Iterator[tuple[Pair, Example]]:
        with progress.task(f"Preparing {phase.name}") as update:
            while group := _take(pairs):
                for pair, example in zip(group, clean(group, phase.cleaning, device), strict=True):
                    if phase.objective != "summaries" and len(example.sentences) < 2:
                        census.leave_out("too short to mask a sentence", pair.id)
                    elif not example.sentences:
                        census.leave_out("cleaning left no text", pair.id)
                    else:
                        yield pair, example
                update(census.kept, limit)

    if phase.objective != "pyramid":
        yield from (example for _, example in singles())
        return
    for name, members in groupby(singles(), lambda single: single[0].group):
        pairs_in_group, examples = zip(*members, strict=True)
        if name is None or len(examples) < 2:
            for pair in pairs_in_group:
                census.leave_out("in no group with the rows next to it", pair.id)
            continue
        sentences = [sentence for example in examples for sentence in example.sentences]
        yield Example(sentences, [], [len(example.sentences) for example in examples])


def _take(pairs: Iterator[Pair]) -> list[Pair]:
    group, words = [], 0
    for pair in pairs:
        group.append(pair)
        if (words := words + len(pair.text.split())) >= _WORDS_A_GROUP:
            break
    return group
