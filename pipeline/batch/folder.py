"""The output folder: one job at a time, and an item is done only once its files are on disk."""

import json
import os
import re
import sqlite3
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from vidgist.batch.journal import Journal
from vidgist.batch.overview import OVERVIEWS
from vidgist.batch.work import Finished, Pending
from vidgist.files import DRAFTS, replacing
from vidgist.stages.core.errors import SettingsError, VidgistError

_STATE, _ITEMS = ".vidgist", "items"
_LONGEST_SLUG = 48


class Folder:
    def __init__(self, path: Path, journal: Journal) -> None:
        self.path = path
        self.journal = journal
        self._real = Path(os.path.realpath(path))

    def owns(self, path: Path) -> bool:
        own = (_STATE, _ITEMS, *OVERVIEWS)
        if set(own).isdisjoint(path.parts):
            return False
        real = Path(os.path.realpath(path))
        return any(real.is_relative_to(self._real / name) for name in own)

    def has_files(self, number: int) -> bool:
        try:
            files = self.journal.files(number).items()
            return all((self.path / name).stat().st_size == size for name, size in files)
        except OSError:
            return False

    def save(
        self,
        group: Sequence[tuple[Pending, Finished]],
        settings: str,
        *,
        masked: bool,
        masks_more: bool,
    ) -> None:
        """`masks_more` says that options hide what an earlier run's files might show."""
        files = [
            _name_files(pending.number, finished) or ({} if masks_more else self._spared(pending))
            for pending, finished in group
        ]
        with self.journal.transaction():
            for (pending, _), contents in zip(group, files, strict=True):
                self.journal.begin(pending.number, contents)
                if not masked:
                    self.journal.mark_unmasked(pending.number)
        with self.journal.transaction():
            for (pending, finished), contents in zip(group, files, strict=True):
                for name in self.journal.files(pending.number).keys() - contents.keys():
                    # A folder can come from someone else, and its journal with it.
                    (self.path / _ITEMS / Path(name).name).unlink(missing_ok=True)
                for name, content in contents.items():
                    with replacing(self.path / name) as file:
                        file.write(content)
                line = json.dumps({**finished.result, "files": list(contents)}, ensure_ascii=False)
                sizes = {name: len(content) for name, content in contents.items()}
                self.journal.record(pending.number, line.encode(errors="replace"), sizes)
                if masked:
                    self.journal.mark_masked(pending.number)
                if not finished.result["error"]:
                    self.journal.mark_done(pending.number, pending.fingerprint, settings)
            _sync(self.path / _ITEMS)

    def _spared(self, failed: Pending) -> dict[str, bytes]:
        """A video that is gone cannot be fetched again, so its earlier, masked files stay."""
        if not failed.source.url or self.journal.is_unmasked(failed.number):
            return {}
        names = (f"{_ITEMS}/{Path(name).name}" for name in self.journal.files(failed.number))
        paths = {name: self.path / name for name in names}
        return {
            name: path.read_bytes()
            for name, path in paths.items()
            if path.is_file() and not path.is_symlink()
        }


@contextmanager
def open_folder(path: Path) -> Iterator[Folder]:
    try:
        taken = [name for name in (*OVERVIEWS, _ITEMS) if os.path.lexists(path / name)]
        if taken and not (path / _STATE).is_dir():
            raise SettingsError(
                f"The output folder holds a {taken[0]} that no batch wrote. Choose another --out."
            )
        for name in (_STATE, _ITEMS):
            (path / name).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SettingsError(f"The output folder cannot be made: {error.strerror}.") from None
    lock = FileLock(path / _STATE / "lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise VidgistError("Another batch is writing to this folder. Wait for it to end.") from None
    try:
        for draft in (*path.glob(DRAFTS), *(path / _ITEMS).glob(DRAFTS)):
            draft.unlink()
        with closing(Journal(path / _STATE / "journal.sqlite")) as journal:
            yield Folder(path, journal)
    except (OSError, sqlite3.OperationalError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise VidgistError(
            f"The batch cannot write its files: {cause}. Fix that and run the same command again."
        ) from error
    except sqlite3.DatabaseError as error:
        raise VidgistError(
            f"The batch's journal is damaged. Delete {_STATE}/journal.sqlite and {_ITEMS} in the "
            "output folder, and run the same command again."
        ) from error
    finally:
        lock.release()


def _name_files(number: int, finished: Finished) -> dict[str, bytes]:
    """The number keeps items apart. The rest is a reminder, in letters that any system takes."""
    plain = unicodedata.normalize("NFKD", finished.label).encode("ascii", "ignore").decode()
    slug = "-".join(re.findall("[a-z0-9]+", plain.lower()))[:_LONGEST_SLUG]
    stem = f"{_ITEMS}/{number:06}-{slug}".rstrip("-")
    return {stem + suffix: content for suffix, content in finished.files.items()}


def _sync(folder: Path) -> None:
    with suppress(OSError):  # Not every system can open a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
