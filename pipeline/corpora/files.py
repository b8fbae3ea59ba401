"""Finds the files of a corpus, their formats, and those that make up a split."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from vidgist.corpora import how2, wikihow
from vidgist.corpora.pairs import find_layout
from vidgist.corpora.records import CorpusFile, Wanted
from vidgist.corpora.splits import (
    SplitError,
    SplitLists,
    listed_split,
    split_of_file,
    split_of_folder,
)
from vidgist.stages.core.errors import InputError
from vidgist.stages.ingest.files import TEXT_SUFFIXES
from vidgist.tables import READERS, read_rows
from vidgist.tables.delimited import is_one_transcript
from vidgist.tables.json_records import first_record, read_head
from vidgist.tables.lines import explaining, suffix_of

_ABOUT_THE_CORPUS = re.compile(
    r"(?i:readme|licen[cs]e)\.(md|txt)|SOURCE\.md|dataset_infos?\.json|.*\.info\.json"
    r"|\..*|~\$.*|__MACOSX"
)
_VIDEO_CAPTIONS = re.compile(r'\s*\{\s*"[^"]+"\s*:\s*\{\s*"(start|end|text)"\s*:\s*\[')
_RESULT = re.compile(r'\s*\{\s*"format_version"')


def find_files(root: Path, format: str, wanted: Wanted) -> list[CorpusFile]:
    """Those of a known format. `format` chooses among a folder's files, and overrules a file's."""
    if not root.is_dir():
        lists = SplitLists(root.parent.glob("*.txt"))
        found = detect(root, wanted) if format == "auto" else format
        return [CorpusFile(root, root.name, found, lists)] if found else []
    paths = list(_walk(root, set()))
    lists = SplitLists(paths)
    files = []
    for path in paths:
        found = None if listed_split(path) else detect(path, wanted)
        if {found, format} == {"pairs", "wikihow"}:
            found = format
        is_second_half = found == "how2" and how2.role_of(path) == "desc"
        if found and format in ("auto", found) and not is_second_half:
            files.append(CorpusFile(path, path.relative_to(root).as_posix(), found, lists))
    return files


def detect(path: Path, wanted: Wanted) -> str | None:
    suffix = suffix_of(path)
    if path.suffix.lower() == ".story":
        return "stories"
    if how2.role_of(path) and _is_how2(path):
        return "how2"
    if suffix not in READERS:
        return "transcripts" if path.suffix.lower() in TEXT_SUFFIXES else None
    with suppress(InputError), explaining("table"):  # Reading it will name the cause.
        if suffix in (".csv", ".tsv"):
            return _delimited_format(path, wanted)
        if suffix != ".parquet":
            return _json_format(path, wanted)
    return "pairs"


def in_split(files: list[CorpusFile], root: Path, split: str | None) -> list[CorpusFile]:
    """The files that may hold rows of the split, each with the split that its path names."""
    marks = list(map(_mark, files))
    if not any(marks) and (root.is_dir() or files[0].format == "how2"):
        named = split_of_folder((root if root.is_dir() else root.parent).resolve().name)
        marks = [(0, named) if named else None] * len(files)
    files = [replace(f, split=m and m[1]) for f, m in zip(files, marks, strict=True)]
    if not root.is_dir():
        return files
    present = {file.split for file in files if file.split}
    if split is None:
        if files[0].lists.splits and any(f.format in ("stories", "wikihow") for f in files):
            present |= {"train", *files[0].lists.splits}
        if len(present) > 1:
            raise SplitError(f"Choose one of its splits: {', '.join(sorted(present))}.")
        return files
    # A split's files lie together. Others further down are samples or other versions.
    nearest = min((mark for mark in marks if mark and mark[1] == split), default=None)
    # Failing those, a column or a list in the remaining files may tell.
    return [file for file, mark in zip(files, marks, strict=True) if mark == nearest] or files


def _mark(file: CorpusFile) -> tuple[int, str] | None:
    """How many folders down the file's path names a split, and which."""
    *folders, name = PurePosixPath(file.name).parts
    splits = list(map(split_of_folder, folders))
    if file.format in ("pairs", "wikihow", "how2"):  # "train-a-dog.vtt" is in no split.
        splits.append(split_of_file(name))
    return next(((depth, split) for depth, split in enumerate(splits) if split), None)


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    if (real := folder.resolve()) in visited:
        return
    visited.add(real)
    results = folder / "results.jsonl"
    if results.is_file() and detect(results, Wanted()) == "batch":
        yield results  # The folder's other files repeat it.
        return
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: (entry.is_dir(), entry.name))
    for entry in entries:
        if _ABOUT_THE_CORPUS.fullmatch(entry.name):
            continue
        if entry.is_dir():
            yield from _walk(Path(entry), visited)
        elif entry.is_file() or not Path(entry).exists():  # A broken link is reported.
            yield Path(entry)


def _is_how2(path: Path) -> bool:
    """Alone, "anh-tran.txt" is somebody's transcript."""
    is_paired = all(how2.twin(path, role).exists() for role in ("tran", "desc"))
    return is_paired or bool(re.search(r"(^|_)tran(\.tok|_text)?\.txt", path.name))


def _delimited_format(path: Path, wanted: Wanted) -> str:
    if is_one_transcript(path):
        return "transcripts"
    rows = (row for _, row in read_rows(path, wikihow.find_columns) if not isinstance(row, str))
    headings = tuple(next(rows, ()))
    layout = find_layout(headings, Wanted(None, True, wanted.text_column, wanted.summary_column))
    is_wikihow = [layout.summary, layout.text] == wikihow.find_columns(headings)[1:]
    return "wikihow" if is_wikihow else "pairs"


def _json_format(path: Path, wanted: Wanted) -> str:
    head = read_head(path, 1024)
    if _VIDEO_CAPTIONS.match(head):
        return "howto100m"
    if suffix_of(path) != ".json":
        return "batch" if _RESULT.match(head) else "pairs"
    # JSON that lists no records is one video's captions, which have no summary.
    return "pairs" if wanted.labelled or first_record(path) is not None else "transcripts"
