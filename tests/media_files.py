"""Writes small audio and video files whose sound tells the time."""

from fractions import Fraction

import av
import numpy as np

RATE = 48_000
_FRAME = 960


def beeps(seconds, at, pitch=440):
    """A quiet hum, with a loud fifth of a second starting at each of the times in `at`."""
    time = np.arange(round(seconds * RATE)) / RATE
    loud = np.any([(time >= start) & (time < start + 0.2) for start in at], axis=0)
    return (np.sin(2 * np.pi * pitch * time) * np.where(loud, 0.6, 0.02)).astype(np.float32)


def beep_times(samples):
    """When each beep starts in 16 kHz sound, to a tenth of a second."""
    loud = np.flatnonzero(np.abs(samples) > 0.25)
    return [round(int(start) / 16_000, 1) for start in loud[np.diff(loud, prepend=-9999) > 4000]]


def write_media(path, *tracks, codec="aac", video=0, start=0.0, skip=None, options=None, **extra):
    """Each track is an array of samples, or of channels. `skip` is a span that is left out."""
    with av.open(str(path), "w", options=options) as container:
        container.metadata.update(extra.get("metadata", {}))
        if "chapters" in extra:
            container.set_chapters(extra["chapters"])
        picture = container.add_stream("mpeg4", rate=5, width=32, height=32) if video else None
        streams = []
        for number, track in enumerate(tracks):
            layout = {1: "mono", 2: "stereo", 6: "5.1"}[len(np.atleast_2d(track))]
            stream = container.add_stream(codec, rate=RATE, layout=layout)
            if "languages" in extra:
                stream.metadata["language"] = extra["languages"][number]
                stream.disposition = int(number == extra.get("default", 0))
            streams.append(stream)
        for number in range(round(video * 5)):
            frame = av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8), format="rgb24")
            frame.pts = number
            container.mux(picture.encode(frame))
        if picture:
            container.mux(picture.encode())
        for stream, track in zip(streams, tracks, strict=True):
            channels = np.atleast_2d(track)
            packets = []
            for offset in range(0, channels.shape[1], _FRAME):
                block = np.ascontiguousarray(channels[:, offset : offset + _FRAME])
                frame = av.AudioFrame.from_ndarray(block, "fltp", stream.layout.name)
                frame.sample_rate, frame.time_base = RATE, Fraction(1, RATE)
                frame.pts = offset + round(start * RATE)
                packets += stream.encode(frame)
            for packet in packets + stream.encode():
                if not (skip and skip[0] <= packet.pts * packet.time_base < skip[1]):
                    container.mux(packet)
    return path
