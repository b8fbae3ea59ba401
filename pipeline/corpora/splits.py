"""Tells which split a file or row belongs to, under any of the usual names."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path, PurePath

from vidgist.stages.core.errors import InputError
from vidgist.tables.lines import encoding_of, read_lines

_SPELLINGS = {
    "train": ("train", "training", "tr"),
    "valid": ("valid", "validation", "val", "dev", "cv"),
    "test": ("test", "testing", "devtest", "dete"),
}
_SPLITS = {spelling: split for split, spellings in _SPELLINGS.items() for spelling in spellings}
_LIST = re.compile(r"(?i)(?:all|mapping|\w+_wayback)_(\w+?)(?:_urls)?\.txt")


class SplitError(InputError):
    """The corpus has no such split, or has several and none was chosen."""


def canonical(split: str) -> str:
    split = split.strip().lower()
    return _SPLITS.get(split, split)


def split_of_file(name: str) -> str | None:
    """As in "cnndm.valid.3.json" and "train-00000-of-00003.parquet"."""
    found = {_SPLITS[word] for word in re.split(r"[\d._-]+", name.lower()) if word in _SPLITS}
    return found.pop() if len(found) == 1 else None


def split_of_folder(name: str) -> str | None:
    """As in "test" and "sum_cv", but not "train-journeys"."""
    return _SPLITS.get(re.split(r"[._-]", name.lower())[-1])


def listed_split(path: PurePath) -> str | None:
    """The split whose members the file lists, as "all_val.txt" does."""
    found = _LIST.fullmatch(path.name)
    return _SPLITS.get(found[1].lower()) if found else None


def require_split(split: str | None, named: str | None) -> None:
    """A file that is `named` for no split is for training: it must not pass for a test set."""
    if split not in (None, named or "train"):
        raise SplitError(f"There is no {split} split.")


class SplitLists:
    """CNN/DailyMail's lists of URLs and WikiHow's lists of titles."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._splits = {path: split for path in paths if (split := listed_split(path))}
        self.splits = set(self._splits.values())

    def include(self, name: str, split: str | None, named: str | None) -> bool:
        """Without a list for training, whatever no other list names is for training."""
        if split is None or not self.splits:
            require_split(split, named)
            return True
        return self._members.get(_key(name), None if "train" in self.splits else "train") == split

    @cached_property
    def _members(self) -> dict[str, str]:
        # Training comes first, so that a name in two lists is held out.
        lists = sorted(self._splits.items(), key=lambda pair: pair[1] != "train")
        return {
            _key(line.strip()): split
            for path, split in lists
            for line in read_lines(path, encoding_of(path))
            if line.strip()
        }


def _key(name: str) -> str:
    """A story's file is named by the hash of its URL, and titles are listed without marks."""
    if name.startswith(("http://", "https://")):
        return hashlib.sha1(name.encode(errors="surrogateescape")).hexdigest()
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", name)))
