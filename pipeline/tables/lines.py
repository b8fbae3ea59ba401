"""Opens a text file that may be gzipped, and too large to hold in memory."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

from vidgist.stages.core.errors import InputError
from vidgist.stages.ingest.text import text_encoding

LONGEST_LINE = 200_000_000
"""Past this a line is not even held in memory, and the table ends there."""


def suffix_of(path: Path) -> str:
    """That of "a.CSV.gz" is ".csv"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def open_bytes(path: Path) -> gzip.GzipFile | io.BufferedReader:
    return gzip.GzipFile(path) if path.suffix.lower() == ".gz" else path.open("rb")


def open_text(path: Path, encoding: str) -> TextIO:
    """A byte that is not in the encoding becomes a surrogate, and so spoils one row only."""
    return io.TextIOWrapper(open_bytes(path), encoding, errors="surrogateescape", newline="")


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    with open_text(path, encoding) as file:
        for line in iter(partial(file.readline, LONGEST_LINE), ""):
            if len(line) == LONGEST_LINE:
                raise InputError("A line is over 200 MB long. The rest of the table was not read.")
            # Files that were joined have a byte-order mark at each seam.
            yield line.removeprefix("\ufeff")


def encoding_of(path: Path) -> str:
    with open_bytes(path) as file:
        sample = file.read(1 << 20) + file.readline(LONGEST_LINE)
        if file.read(1) == b"\0":
            sample += b"\0"  # The other half of a UTF-16 line end.
    return text_encoding(sample)


@contextmanager
def explaining(noun: str) -> Iterator[None]:
    """Turns what reading a file can raise into an InputError."""
    try:
        yield
    except UnicodeError:
        raise InputError(f"The {noun} is cut off or damaged. Save it as UTF-8.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError("The gzip file is corrupt or cut off.") from None
    except OSError as error:
        raise InputError(f"The {noun} cannot be read: {error.strerror or 'damaged'}.") from None
