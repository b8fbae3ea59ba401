"""Reads, checks and cleans each phase's corpus, once."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path

import numpy as np
from filelock import FileLock

from vidgist.cache import code_version, file_state, make_key, model_version
from vidgist.corpora import BadRow, HeldOut, Pair, read_corpus
from vidgist.corpora.splits import split_of_file
from vidgist.files import replacing
from vidgist.stages.core import progress
from vidgist.stages.core.errors import InputError
from vidgist.stages.core.folders import cache_folder
from vidgist.train.census import Census
from vidgist.train.cleaning import clean, cleaning_version
from vidgist.train.examples import Example, Examples
from vidgist.train.recipe import Phase, Recipe
from vidgist.train.tasks import stretches

VERSION = 1
LONGEST_TEXT, LONGEST_SUMMARY = 100_000, 600
"""In words."""

_WORDS_A_GROUP = 20_000
_DOCUMENTS_A_CLUSTER = 4
_HELD_BACK = 0.1


@dataclass(frozen=True, slots=True)
class Corpus:
    phase: Phase
    train: Examples
    valid: Examples
    census: dict[str, Census]
    """By split."""


def check_readable(recipe: Recipe) -> None:
    """A wrong path in the last phase must not wait for the first to be prepared."""
    for phase in recipe.phases:
        for split in ("train", "valid", "test"):
            if getattr(phase, split):
                next(_read(phase, split), None)


def prepare(recipe: Recipe, device: str) -> list[Corpus]:
    return [_prepare_phase(phase, recipe, device) for phase in recipe.phases]


def _prepare_phase(phase: Phase, recipe: Recipe, device: str) -> Corpus:
    held_out = [(each, split) for each in recipe.phases for split in ("valid", "test")]
    held_out = [(each, split) for each, split in held_out if _location(each, split)]
    rows = recipe.training.validation_rows
    train, census = _prepared(phase, "train", phase.limit, held_out, device)
    if phase.valid:
        valid, valid_census = _prepared(phase, "valid", min(rows, phase.limit or rows), [], device)
        return Corpus(phase, train, valid, {"train": census, "valid": valid_census})
    if len(train) < 2:
        raise InputError(f"The phase {phase.name} needs at least two usable rows.")
    count = min(rows, max(round(len(train) * _HELD_BACK), 1))
    held, rest = np.split(np.random.default_rng(0).permutation(len(train)), [count])
    census.kept -= count
    splits = {"train": census, "valid": Census(kept=count)}
    return Corpus(phase, train.only(np.sort(rest)), train.only(np.sort(held)), splits)


def _prepared(
    phase: Phase, split: str, limit: int | None, held_out: Sequence[tuple[Phase, str]], device: str
) -> tuple[Examples, Census]:
    sources = [_version(*source) for source in [(phase, split), *held_out]]
    key = make_key(
        code_version("corpora"),
        VERSION,
        sources,
        limit,
        phase.objective,
        cleaning_version(phase.cleaning),
    )
    path = cache_folder("corpora") / f"{key}.jsonl"
    receipt = path.with_suffix(".json")
    with FileLock(path.with_suffix(".lock")):
        if not (receipt.exists() and path.exists()):
            census = Census()
            pairs = islice(_usable(_read(phase, split), _held_out(held_out), census), limit)
            with replacing(path, private=True) as file:
                for example in _cleaned(pairs, phase, limit, census, device):
                    example.write(file)
                    census.kept += 1
            with replacing(receipt, private=True) as file:
                file.write(census.model_dump_json().encode())
    census = Census.model_validate_json(receipt.read_bytes())
    if not census.kept:
        raise InputError(f"The {split} split of {phase.name} has nothing to use: {census}.")
    return Examples.open(path), census


def _location(phase: Phase, split: str) -> str | None:
    """A corpus's own test split is kept out of training even if the recipe does not name it."""
    location: str | None = getattr(phase, split)
    if location or split != "test":
        return location
    with suppress(InputError):
        if next(_rows(phase, phase.train, "test"), None):
            return phase.train
    return None


def _read(phase: Phase, split: str) -> Iterator[Pair | BadRow]:
    location = _location(phase, split) or phase.train
    # A file that is named for one split alone is that split, whatever it is called.
    is_whole = (
        Path(location).is_file()
        and getattr(phase, split)
        and [phase.train, phase.valid, phase.test].count(location) == 1
        and (split != "train" or split_of_file(Path(location).name))
    )
    try:
        yield from _rows(phase, location, None if is_whole else split)
    except InputError as error:
        raise InputError(f"The {split} split of {phase.name}: {error}") from None


def _rows(phase: Phase, location: str, split: str | None) -> Iterator[Pair | BadRow]:
    return read_corpus(
        location,
        format=phase.format,
        split=split,
        labelled=phase.objective == "summaries",
        text_column=phase.text_column,
        summary_column=phase.summary_column,
    )


def _version(phase: Phase, split: str) -> object:
    location = getattr(phase, split) or phase.train
    state = model_version(location)
    if (path := Path(location)).is_file():
        # How2's descriptions and WikiHow's split lists lie beside the file that is named.
        beside = sorted(path.parent.glob("*.txt")) if path.suffix in (".txt", ".csv") else []
        state = [file_state(each)[:3] for each in (path, *beside)]
    return state, phase.format, split, phase.text_column, phase.summary_column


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
                    elif phase.objective == "summaries" and not example.summary:
                        census.leave_out("cleaning left no summary", pair.id)
                    else:
                        yield pair, example
                update(census.kept, limit)

    if phase.objective != "pyramid":
        for _, example in singles():
            yield from [example] if phase.objective == "summaries" else stretches([example])
        return
    for name, members in groupby(singles(), lambda single: single[0].group):
        while cluster := list(islice(members, _DOCUMENTS_A_CLUSTER)):
            if name is None or len(cluster) < 2:
                for pair, _ in cluster:
                    census.leave_out("in no group with the rows next to it", pair.id)
                continue
            yield from stretches([example for _, example in cluster])


def _take(pairs: Iterator[Pair]) -> list[Pair]:
    group, words = [], 0
    for pair in pairs:
        group.append(pair)
        if (words := words + len(pair.text.split())) >= _WORDS_A_GROUP:
            break
    return group
