"""Decodes one audio track to 16 kHz mono, with every sample at its time in the original."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import cast

import av
import numpy as np
from av.audio.frame import AudioFrame
from av.audio.resampler import AudioResampler
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.packet import Packet
from av.stream import Discard
from numpy.typing import NDArray

from vidgist.stages.core.audio import SAMPLE_RATE
from vidgist.stages.core.errors import InputError
from vidgist.stages.core.transcript import Seconds

Block = NDArray[np.float32]

_JITTER = 0.06  # timestamps are rounded, and codecs have a lead-in
_NOTICEABLE = 1.0
_CLOCK_RESET = 600.0
_MAX_READ_ERRORS = 1000
# Bare frames without timestamps. FFmpeg counts frames for times and guesses the duration.
_UNTIMED_FORMATS = ("mp3", "aac", "ac3", "eac3", "loas", "dts", "amr")
_LARGEST_MP3_FRAME = 1441
_TAG = re.compile(rb"ID3[\2-\4]\0|APETAGEX|LYRICSBEGIN|^TAG")


class Decoder:
    def __init__(self, container: InputContainer, stream: AudioStream) -> None:
        self._container = container
        self._stream = stream
        self._untimed = container.format.name in _UNTIMED_FORMATS
        self._may_restart = container.format.name in ("mpeg", "mpegts", "ogg", "flv", "wtv")
        start = (container.start_time or 0) / av.time_base
        # MP4 and Matroska count from zero. Broadcast formats and clips of streams start anywhere.
        self._from_zero = container.format.name.startswith(("mov", "matroska"))
        self._origin = 0.0 if self._from_zero and start < _CLOCK_RESET else start
        self.stated_duration = self._stated_end()
        self._position = 0.0
        self._container_reached = 0.0
        self._damaged_at: list[Seconds] = []
        self._unplaced = 0.0
        """Seconds lost to damage in an untimed format, judged from the bytes skipped."""
        self._next_byte = 0
        self._good_bytes = 0
        self._good_seconds = 0.0

    def blocks(self) -> Iterator[Block]:
        resampler, shape = None, None
        for current, following in pairwise(chain(self._frames(), [None])):
            assert current is not None
            frame, lost = current
            gap = lost or self._gap_before(frame, following[0] if following else None)
            if gap > _NOTICEABLE and resampler:
                self._damaged_at.append(self._position)
            new_shape = (frame.format.name, frame.layout.name, frame.sample_rate)
            if gap or new_shape != shape or resampler is None:
                yield from map(_mono, resampler.resample(None) if resampler else ())
                yield from _silence(gap)
                layout = "mono" if frame.layout.nb_channels == 1 else "stereo"
                resampler = AudioResampler("fltp", layout, SAMPLE_RATE, frame_size=SAMPLE_RATE)
                shape = new_shape
            self._position += gap + frame.samples / frame.sample_rate
            frame.pts = None
            yield from map(_mono, resampler.resample(frame))
        if resampler is None:
            raise InputError("The audio track is empty or corrupt: none of it can be decoded.")
        yield from map(_mono, resampler.resample(None))

    def warnings(self, *, short_of_bytes: bool) -> list[str]:
        found = []
        reached = max(self._position, self._container_reached)
        stated = 0.0 if self._untimed else self.stated_duration or 0.0
        cut_off = short_of_bytes or reached < stated - _NOTICEABLE
        # A last frame that is incomplete is common, and holds nothing.
        places = [time for time in self._damaged_at if time < self._position - 0.2]
        if places:
            span = dict.fromkeys((_clock(min(places)), _clock(max(places))))
            where = f"between {' and '.join(span)}" if len(span) > 1 else f"at {_clock(places[0])}"
            drift = ", and later times are estimates" if self._untimed else ""
            found.append(f"Sound is damaged or missing {where}. It was read as silence{drift}.")
        if cut_off:
            whole = f" of {_clock(stated)}" if reached < stated - _NOTICEABLE else ""
            found.append(f"The file is cut off: the sound ends at {_clock(self._position)}{whole}.")
        elif (
            sum(time >= self._position - 0.2 for time in self._damaged_at) > 10
            or self._unplaced > _NOTICEABLE
        ):
            found.append(
                f"The file is damaged after {_clock(self._position)}, where the sound ends."
            )
        return found

    def _stated_end(self) -> Seconds | None:
        stream = self._stream
        if stream.duration and stream.time_base:
            return (
                float(((stream.start_time or 0) + stream.duration) * stream.time_base)
                - self._origin
            )
        if not self._container.duration:
            return None
        return self._container.duration / av.time_base - (self._origin if self._from_zero else 0)

    def _packets(self) -> Iterator["Packet[AudioStream]"]:
        # Sound may end before the picture does, so without a duration of its own, only the other
        # streams can tell whether the file is whole.
        streams = [self._stream] if self._stream.duration else list(self._container.streams)
        for stream in self._container.streams:
            if stream not in streams:
                stream.discard = Discard.all
        for _ in range(_MAX_READ_ERRORS):
            try:
                for packet in self._container.demux(streams):
                    if packet.stream is self._stream:
                        yield cast("Packet[AudioStream]", packet)
                    elif packet.pts is not None and packet.time_base:
                        end = float((packet.pts + (packet.duration or 0)) * packet.time_base)
                        self._container_reached = max(self._container_reached, end - self._origin)
                return
            except av.FFmpegError:
                self._damaged_at.append(self._position)
            except IndexError:  # PyAV's answer to a stream that first appears mid-file
                return

    def _frames(self) -> Iterator[tuple[AudioFrame, Seconds]]:
        """Each frame, with the seconds known to be lost before it."""
        for packet in self._packets():
            try:
                frames = packet.decode()
            except av.FFmpegError:
                frames = None
            if self._untimed:
                self._count_bytes(packet, frames)
            elif frames is None or packet.is_corrupt:
                self._damaged_at.append(self._position)
            for frame in frames or ():
                if frame.samples and frame.sample_rate:
                    lost, self._unplaced = self._unplaced, 0.0
                    yield frame, lost

    def _count_bytes(self, packet: "Packet[AudioStream]", frames: list[AudioFrame] | None) -> None:
        if self._container.format.name == "aac" and packet.pos is not None:
            skipped, self._next_byte = packet.pos - self._next_byte, packet.pos + packet.size
            if skipped > _LARGEST_MP3_FRAME:
                self._lose(skipped)
        padded = self._container.format.name == "mp3" and packet.size > 2 * _LARGEST_MP3_FRAME
        if frames is not None and not padded:
            self._good_bytes += packet.size
            self._good_seconds += sum(frame.samples / frame.sample_rate for frame in frames)
        elif not _TAG.search(bytes(packet)):  # files get joined, tags and all
            self._lose(packet.size)

    def _lose(self, size: int) -> None:
        if self._good_bytes:
            self._damaged_at.append(self._position)
            self._unplaced += size * self._good_seconds / self._good_bytes

    def _gap_before(self, frame: AudioFrame, following: AudioFrame | None) -> Seconds:
        if self._untimed or frame.time is None:
            return 0.0
        gap = frame.time - self._origin - self._position
        if abs(gap) <= _JITTER:
            return 0.0
        # One stray timestamp is damage. A real jump is confirmed by the next frame.
        if following is None or following.time is None:
            return 0.0
        next_gap = following.time - self._origin - self._position
        if (gap > 0 and next_gap < gap) or (gap < 0 < next_gap):
            return 0.0
        longest = (
            _CLOCK_RESET if self._may_restart else max(self.stated_duration or 0, _CLOCK_RESET)
        )
        if gap > longest or (gap < -_NOTICEABLE and self._may_restart):
            self._origin += gap
            return 0.0
        return max(gap, 0.0)


def _clock(time: Seconds) -> str:
    minutes, seconds = divmod(int(time), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def _silence(duration: Seconds) -> Iterator[Block]:
    for left in range(round(duration * SAMPLE_RATE), 0, -SAMPLE_RATE):
        yield np.zeros(min(left, SAMPLE_RATE), np.float32)


def _mono(frame: AudioFrame) -> Block:
    channels = frame.to_ndarray().astype(np.float32, copy=False)
    if len(channels) == 1:
        return channels.reshape(-1)
    mid, side = (channels[0] + channels[1]) / 2, (channels[0] - channels[1]) / 2
    # With one channel wired backwards, the sum cancels and the difference holds the sound.
    mono: Block = side if np.square(side).sum() > 4 * np.square(mid).sum() else mid
    return mono
