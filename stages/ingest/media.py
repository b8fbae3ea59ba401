"""Opens audio and video files.

The sound is decoded once, as a stream, into a nameless temporary file. So damage is known before
recognition starts, and each of its passes costs only a read.
"""

import re
import tempfile
import threading
import weakref
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.stream import Disposition
from numpy.typing import NDArray

from vidgist.stages.core import progress
from vidgist.stages.core.audio import SAMPLE_RATE, Recording
from vidgist.stages.core.errors import InputError
from vidgist.stages.core.folders import cache_folder
from vidgist.stages.core.transcript import Chapter
from vidgist.stages.ingest.decoding import Decoder
from vidgist.stages.ingest.markup import one_line
from vidgist.stages.ingest.options import IngestOptions

# Self-contained formats only: playlists, concat scripts and the like open other files and URLs.
_FORMATS = (
    "aac,ac3,aiff,amr,amrnb,amrwb,ape,asf,au,avi,caf,dss,dts,dv,eac3,flac,flv,gsm,loas,matroska,"
    "mov,mp3,mpc,mpc8,mpeg,mpegts,mxf,nistsphere,nut,ogg,rm,truehd,tta,voc,w64,wav,wtv,wv"
)
_LARGEST_OGG_PAGE = 65_307
_BLOCK_SAMPLES = 30 * SAMPLE_RATE


class NotMediaError(InputError):
    """FFmpeg does not recognize the file."""


def open_media(path: Path, options: IngestOptions) -> Recording:
    container = _open(path)
    if container.format.name == "aac":  # FFmpeg's parser hides how many damaged bytes it skips
        container.close()
        container = _open(path, fflags="+noparse")
    with container:
        stream, notes = _choose_track(container, options)
        decoder = Decoder(container, stream)
        options.check_duration(decoder.stated_duration)
        spool = _Spool()
        with progress.task("Reading audio") as update:
            try:
                for block in decoder.blocks():
                    spool.write(block)
                    options.check_duration(spool.duration)
                    update(spool.duration, decoder.stated_duration)
            except av.FFmpegError:
                raise InputError("The audio is corrupt: its sample format is not valid.") from None
        return Recording(
            spool.read,
            spool.duration,
            _title(container, path),
            _chapters(container),
            (*notes, *decoder.warnings(short_of_bytes=_is_short_of_bytes(path))),
        )


def _open(path: Path, **settings: str) -> InputContainer:
    settings |= {"format_whitelist": _FORMATS, "protocol_whitelist": "file"}
    try:
        return av.open(
            f"file:{path.absolute()}", container_options=settings, metadata_errors="replace"
        )
    except av.FFmpegError:
        raise NotMediaError(
            "The file is corrupt, cut off, or not audio or video in a supported format."
        ) from None


def _choose_track(
    container: InputContainer, options: IngestOptions
) -> tuple[AudioStream, list[str]]:
    tracks = list(container.streams.audio)
    if not tracks:
        raise InputError("The video has no sound: it holds no audio track.")
    listing = ", ".join(f"{n} ({track.language or 'und'})" for n, track in enumerate(tracks, 1))
    if options.audio_track is None:
        chosen = max(tracks, key=lambda track: _preference(track, options.language))
    elif 1 <= options.audio_track <= len(tracks):
        chosen = tracks[options.audio_track - 1]
    else:
        raise InputError(f"There is no audio track {options.audio_track}. The file has: {listing}.")
    if chosen.codec_context is None:
        raise InputError("The audio is encrypted or uses a codec that is not supported.")
    note = (
        f"Used audio track {tracks.index(chosen) + 1} of {len(tracks)}: {listing}. "
        "Choose another with --audio-track."
    )
    return chosen, [note] if len(tracks) > 1 else []


def _preference(track: AudioStream, language: str | None) -> tuple[bool, ...]:
    return (
        track.codec_context is not None,
        language is not None and _two_letters(track.language or "") == language,
        not track.disposition & (Disposition.comment | Disposition.visual_impaired),
        bool(track.disposition & Disposition.default),
    )


def _two_letters(code: str) -> str:
    from yt_dlp.utils import ISO639Utils

    # Matroska uses the library codes, which differ from the usual ones for these languages.
    library = {"ger": "de", "fre": "fr", "dut": "nl", "chi": "zh", "cze": "cs", "gre": "el"}
    return library.get(code) or ISO639Utils.long2short(code) or code[:2]


def _is_short_of_bytes(path: Path) -> bool:
    """FFmpeg takes a cut-off WAV, Ogg or MP3 for a short one, though headers give the size."""
    with path.open("rb") as file:
        head = file.read(10)
        if head.startswith(b"RIFF"):
            stated = int.from_bytes(head[4:8], "little")
        elif head.startswith(b"OggS"):
            file.seek(max(path.stat().st_size - _LARGEST_OGG_PAGE, 0))
            page = b"OggS\0" + file.read().rpartition(b"OggS\0")[2]
            return len(page) < 27 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]])
        else:
            tag_size = sum(byte << 7 * place for place, byte in enumerate(head[:5:-1]))
            file.seek(10 + tag_size if head.startswith(b"ID3") else 0)
            xing = re.match(
                rb"(?s)\xff.{12,37}(?:Xing|Info)\0{3}[\3\7\13\17].{4}(.{4})", file.read(60)
            )
            stated = int.from_bytes(xing[1]) if xing else 0
    # A program that writes to a pipe cannot know the size, and puts a huge one.
    return path.stat().st_size < 0.98 * stated and stated < 0x7FF00000


def _title(container: InputContainer, path: Path) -> str | None:
    title = one_line(container.metadata.get("title") or container.metadata.get("TITLE"))
    # Encoders often copy the name of the file that they were given.
    is_file_name = title == path.stem or re.search(
        r"(?i)\.(?:mp.|m4.|mkv|mov|avi|wav|webm|wm.)$|^\S{16,}$", title or ""
    )
    return None if is_file_name else title


def _chapters(container: InputContainer) -> tuple[Chapter, ...]:
    return tuple(
        Chapter(title, float(chapter["start"] * unit), float(chapter["end"] * unit))
        for chapter in container.chapters()
        if (title := one_line(chapter["metadata"].get("title"))) and (unit := chapter["time_base"])
    )


class _Spool:
    """16-bit samples on disk, which vanish with the recording or the process."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(dir=cache_folder("downloads"))  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        self._samples = 0

    @property
    def duration(self) -> float:
        return self._samples / SAMPLE_RATE

    def write(self, block: NDArray[np.float32]) -> None:
        scaled = np.rint(np.nan_to_num(block).clip(-1, 32767 / 32768) * 32768)
        self._file.write(scaled.astype(np.int16).tobytes())
        self._samples += len(block)

    def read(self) -> Iterator[NDArray[np.float32]]:
        for start in range(0, self._samples, _BLOCK_SAMPLES):
            with self._lock:
                self._file.seek(2 * start)
                data = self._file.read(2 * _BLOCK_SAMPLES)
            yield np.frombuffer(data, np.int16).astype(np.float32) / np.float32(32768)
