"""Reads local files and standard input, and finds the files that belong with them."""

import errno
import json
import os
import re
import stat
import sys
from pathlib import Path
from typing import BinaryIO

from vidgist.stages.core.audio import Recording
from vidgist.stages.core.errors import InputError
from vidgist.stages.core.transcript import Transcript
from vidgist.stages.ingest.metadata import Content, with_metadata, with_warnings
from vidgist.stages.ingest.options import IngestOptions
from vidgist.stages.ingest.scratch import scratch_folder
from vidgist.stages.ingest.text import check_size, read_bytes

CAPTION_SUFFIXES = (
    ".json3",
    ".vtt",
    ".srt",
    ".sbv",
    ".ass",
    ".ssa",
    ".ttml",
    ".dfxp",
    ".srv3",
    ".srv2",
    ".srv1",
)
TEXT_SUFFIXES = frozenset(
    {*CAPTION_SUFFIXES, ".txt", ".md", ".json", ".xml", ".docx", ".lrc", ".tsv", ".csv"}
)
MEDIA_SUFFIXES = frozenset(
    f".{suffix}"
    for suffix in re.findall(
        r"\w+",
        "3gp aac ac3 aif aiff amr ape asf au avi caf flac flv m2ts m4a m4b m4v mka mkv mov mp2 mp3 "
        "mp4 mpeg mpg mts mxf oga ogg ogv opus ts vob w64 wav weba webm wma wmv wv",
    )
)
_ENGLISH_TAGS = (
    "",
    ".en",
    ".en-orig",
    ".en-US",
    ".en-GB",
    ".en_US",
    ".eng",
    ".English",
    ".english",
)
_BYTE_ORDER_MARKS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")


def read_file(path: Path, options: IngestOptions) -> Transcript | Recording:
    if "\0" in str(path):
        raise InputError("The file does not exist.")
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise InputError("This is a folder, not a file. Use `vidgist batch` for folders.")
        if stat.S_ISFIFO(mode):
            with path.open("rb") as pipe:
                return _read_stream(pipe, options)
        if not stat.S_ISREG(mode):
            raise InputError("This is a device or a socket, not a file.")
        content = read_content(path, options)
    except (FileNotFoundError, NotADirectoryError):
        raise InputError("The file does not exist.") from None
    except OSError as error:
        if error.errno == errno.ENOSPC:  # no fault of the input's
            raise
        raise InputError(f"The file cannot be read: {error.strerror or 'unknown error'}.") from None
    return _with_info_beside(content, path)


def read_standard_input(options: IngestOptions) -> Transcript | Recording:
    if sys.stdin is None:
        raise InputError("Standard input is closed.")
    return _read_stream(sys.stdin.buffer, options)


def captions_beside(media_path: str | Path) -> Path | None:
    """The English or unmarked caption file that shares a media file's name, if there is one."""
    path = Path(media_path)
    # Names are tried rather than listed, which would be slow in a folder of many thousands.
    for tag in _ENGLISH_TAGS:
        for stem in (path.stem, path.name):
            for suffix in (*CAPTION_SUFFIXES, ".SRT", ".VTT"):
                candidate = path.parent / f"{stem}{tag}{suffix}"
                if os.path.isfile(candidate) and candidate.stat().st_size and candidate != path:  # noqa: PTH113
                    return candidate
    return None


def _read_stream(stream: BinaryIO, options: IngestOptions) -> Transcript | Recording:
    with scratch_folder() as folder:
        with (folder / "input").open("wb") as copy:
            while chunk := stream.read(2**20):
                copy.write(chunk)
                options.check_size(copy.tell())
        return read_content(folder / "input", options)


def read_content(path: Path, options: IngestOptions) -> Transcript | Recording:
    with path.open("rb") as file:
        head = file.read(4096)
    if not head:
        raise InputError("The input is empty.")
    named_media = path.suffix.lower() in MEDIA_SUFFIXES
    binary = bool(re.search(rb"[\0-\x08\x0e-\x19]", head)) and not head.startswith(
        _BYTE_ORDER_MARKS
    )
    if (binary and not head.startswith((b"PK\x03\x04", b"%PDF-"))) or named_media:
        from vidgist.stages.ingest.media import NotMediaError, open_media

        try:
            return open_media(path, options)
        except NotMediaError:
            # Text under a media file's name is nearly always a server's error page.
            if path.suffix.lower() not in TEXT_SUFFIXES and b"-->" not in head:
                raise
    check_size(path.stat().st_size)
    return read_bytes(path.read_bytes())


def info_beside(path: Path) -> Path | None:
    """yt-dlp saves talk.mp4 and talk.en.vtt with talk.info.json."""
    stems = (path.stem, re.sub(r"\.[a-z]{2,3}(?:-[\w-]+)?$", "", path.stem))
    # Path.is_file raises on a name that is too long.
    return next(filter(os.path.isfile, (path.parent / f"{s}.info.json" for s in stems)), None)


def _with_info_beside(content: Content, path: Path) -> Content:
    if not (info := info_beside(path)):
        return content
    try:
        return with_metadata(content, json.loads(info.read_bytes()))
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return with_warnings(content, "The .info.json beside the file is unreadable.")
