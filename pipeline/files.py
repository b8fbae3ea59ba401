"""Writing a file so that it is either whole or as it was before."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from vidgist.stages.core.errors import SettingsError

DRAFTS = ".vidgist-*.draft"
"""Matches what a killed process leaves behind."""


@contextmanager
def replacing(path: Path, *, private: bool = False, durable: bool = True) -> Iterator[BinaryIO]:
    """Write beside `path`, then take its place. A durable file also survives a power cut."""
    draft = path.with_name(DRAFTS.replace("*", secrets.token_hex(6)))
    mode = 0o600 if private else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if not private:
                with suppress(OSError):  # A file that was kept private stays so.
                    shutil.copymode(path, draft)
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def same_file(first: Path, second: Path) -> bool:
    """Sees through links, and also compares paths that do not exist yet."""
    try:
        return first.samefile(second)
    except OSError:
        return os.path.realpath(first) == os.path.realpath(second)


def check_writable(path: Path, role: str, needed: Iterable[str | Path | None]) -> None:
    """Refuse, before any work, a file that cannot be written or that is one of `needed`.

    Messages give the role and not the path, which may hold a name.
    """
    if any(same_file(path, Path(other)) for other in needed if other):
        raise SettingsError(f"{role} would overwrite a file that this command uses.")
    try:
        target = Path(os.path.realpath(path))
        if target.is_dir():
            raise SettingsError(f"{role} is a folder: give a file name.")
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise SettingsError(f"{role} is read-only, or is not a regular file.")
        tempfile.TemporaryFile(dir=target.parent).close()
    except FileNotFoundError:
        raise SettingsError(f"{role} is in a folder that does not exist.") from None
    except OSError as error:
        raise SettingsError(f"{role} cannot be written: {error.strerror}.") from None
