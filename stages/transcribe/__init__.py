"""Speech recognition: recordings in, English words with their times out."""

from collections.abc import Sequence

from vidgist.stages.core.audio import Recording
from vidgist.stages.core.errors import VidgistError
from vidgist.stages.core.transcript import Transcript
from vidgist.stages.transcribe.languages import check_language

__all__ = ["DEFAULT_MODEL", "check_language", "transcribe"]

DEFAULT_MODEL = "small"


def transcribe(
    recordings: Sequence[Recording],
    *,
    model: str = DEFAULT_MODEL,
    language: str | None = None,
    vocabulary: Sequence[str] = (),
    device: str = "auto",
) -> list[Transcript | VidgistError]:
    """For each recording, its words as one sentence, or the error that it alone met.

    `model` is a Whisper size, a name on the hub or a folder. What would fail every recording,
    such as an unavailable model, is raised.
    """
    if not recordings:
        return []
    from vidgist.stages.transcribe.recordings import transcribe_all

    return transcribe_all(
        recordings, model, language and check_language(language), vocabulary, device
    )
