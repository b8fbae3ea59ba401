"""Decodes one audio track to 16 kHz mono, with every sample at its time in the original."""

from collections.abc import Iterator

import av
import numpy as np
from av.audio.frame import AudioFrame
from av.audio.resampler import AudioResampler
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.stream import Discard
from numpy.typing import NDArray

from vidgist.stages.core.audio import SAMPLE_RATE
from vidgist.stages.core.errors import InputError
from vidgist.stages.core.transcript import Seconds

Block = NDArray[np.float32]

_JITTER = 0.06  # timestamps are rounded, and codecs have a lead-in
_NOTICEABLE = 0.5
_CLOCK_RESET = 600.0


class Decoder:
    def __init__(self, container: InputContainer, stream: AudioStream) -> None:
        self._container = container
        self._stream = stream
        start = (container.start_time or 0) / av.time_base
        # MP4 and Matroska count from zero. Broadcast formats and clips of streams start anywhere.
        from_zero = container.format.name.startswith(("mov", "matroska")) and start < _CLOCK_RESET
        self._origin = 0.0 if from_zero else start
        self.stated_duration = container.duration / av.time_base if container.duration else None
        self._position = 0.0
        self._damaged_at: list[Seconds] = []
        self._resampler: AudioResampler | None = None
        self._shape: tuple[str, str, int] | None = None

    def blocks(self) -> Iterator[Block]:
        for frame in self._frames():
            gap = self._gap_before(frame)
            shape = (frame.format.name, frame.layout.name, frame.sample_rate)
            if gap or shape != self._shape or self._resampler is None:
                yield from self._flush()
                yield from _silence(gap)
                layout = "mono" if frame.layout.nb_channels == 1 else "stereo"
                self._resampler = AudioResampler("fltp", layout, SAMPLE_RATE, SAMPLE_RATE)
                self._shape = shape
            self._position += gap + frame.samples / frame.sample_rate
            frame.pts = None
            yield from map(_mono, self._resampler.resample(frame))
        if self._resampler is None:
            raise InputError("The audio track is empty or corrupt: none of it can be decoded.")
        yield from self._flush()

    def warnings(self) -> list[str]:
        return []

    def _frames(self) -> Iterator[AudioFrame]:
        for packet in self._container.demux(self._stream):
            try:
                yield from packet.decode()
            except av.FFmpegError:
                self._damaged_at.append(self._position)

    def _gap_before(self, frame: AudioFrame) -> Seconds:
        if frame.time is None:
            return 0.0
        gap = frame.time - self._origin - self._position
        return gap if gap > _JITTER else 0.0

    def _flush(self) -> Iterator[Block]:
        if self._resampler:
            yield from map(_mono, self._resampler.resample(None))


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
