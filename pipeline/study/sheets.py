"""Gathers the raters' files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from vidgist.stages.core.errors import InputError
from vidgist.study.records import KEY_FILE, Answer, Key, Sheet, read_record


def read_sheets(paths: Sequence[Path], key: Key) -> tuple[list[Sheet], list[str]]:
    """Each rater's latest answers, and what a reader of the results should know of them."""
    sheets = [_read(file, key) for file in answer_files(paths)]
    latest = {sheet.rater: sheet for sheet in sorted(sheets, key=lambda sheet: sheet.saved)}
    answered = [
        latest[rater]
        for rater in sorted(latest)
        if any(answer != Answer() for answer in latest[rater].answers)
    ]
    if not answered:
        raise InputError("There are no answers: give the files that the raters saved.")
    counts = {
        "Files set aside for a later one from the same rater": len(sheets) - len(latest),
        "Raters left out for answering nothing": len(latest) - len(answered),
        "Raters who skipped some questions": sum(
            any(None in answer.model_dump().values() for answer in sheet.answers)
            for sheet in answered
        ),
    }
    return answered, [f"{subject}: {count}." for subject, count in counts.items() if count]


def answer_files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        files = sorted(path.glob("[!.]*.[jJ][sS][oO][nN]")) if path.is_dir() else [path]
        yield from (file for file in files if file.name != KEY_FILE)


def _read(path: Path, key: Key) -> Sheet:
    noun = f"answer file {path.name}"
    sheet = read_record(path, Sheet, noun)
    if sheet.study != key.study or len(sheet.answers) != len(key.items):
        raise InputError(f"The {noun} is from another study's page.")
    return sheet
