"""A recording's sound, small enough to put in a page."""

import io
from dataclasses import replace

from vidgist.reading import ingest_options
from vidgist.settings import Settings
from vidgist.stages import ingest
from vidgist.stages.core import progress
from vidgist.stages.core.audio import SAMPLE_RATE, Recording
from vidgist.stages.core.errors import InputError

_BITS_PER_SECOND = 32_000
_MOST_HOURS = 12


def sound_of(location: str, settings: Settings | None = None) -> bytes:
    """An MP3 of what speech recognition would hear, with none of the original's tags."""
    options = ingest_options(settings or Settings())
    options = replace(options, force_asr=True, max_hours=_MOST_HOURS)
    with ingest.ingest(location, options) as content:
        if not isinstance(content, Recording):
            raise InputError("The input is text, so there is no recording to embed.")
        return _encode(content)


def _encode(recording: Recording) -> bytes:
    import av

    file, samples = io.BytesIO(), 0
    with (
        av.open(file, "w", format="mp3") as container,
        progress.task("Packing the sound") as update,
    ):
        # At a constant rate, a browser seeks to the right moment.
        stream = container.add_stream("mp3", SAMPLE_RATE, layout="mono", bit_rate=_BITS_PER_SECOND)
        for block in filter(len, recording.read()):
            frame = av.AudioFrame.from_ndarray(block[None], format="fltp", layout="mono")
            frame.sample_rate, frame.pts = SAMPLE_RATE, samples
            container.mux(stream.encode(frame))
            samples += len(block)
            update(samples / SAMPLE_RATE, recording.duration)
        container.mux(stream.encode(None))
    return file.getvalue()
