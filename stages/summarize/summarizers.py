"""The summarizers by name, and what they have in common."""

from collections.abc import Sequence

from vidgist.stages.core.errors import SettingsError
from vidgist.stages.core.transcript import Summary, Transcript

DEFAULT_SUMMARIZER = "textrank"
SUMMARIZERS = ("textrank",)

_VERY_SHORT = 60
"""A transcript of no more words is its own summary."""


def check_summarizer(name: str) -> None:
    if name not in SUMMARIZERS:
        raise SettingsError(f"Unknown summarizer {name!r}: choose {', '.join(SUMMARIZERS)}.")


def summarize(
    transcripts: Sequence[Transcript],
    *,
    summarizer: str = DEFAULT_SUMMARIZER,
    device: str = "auto",
    points: int | None = None,
) -> list[Summary]:
    """Summarize what was kept of each transcript. `points` is how many key points to give."""
    from vidgist.stages.summarize.passages import read_passages
    from vidgist.stages.summarize.selection import best, key_points, rank

    check_summarizer(summarizer)
    if points is not None and points < 0:
        raise SettingsError(f"The number of key points cannot be negative: {points}.")
    summaries = []
    for transcript in transcripts:
        candidates = rank(read_passages(transcript.kept))
        if len(transcript.text.split()) <= _VERY_SHORT:
            summaries.append(Summary(transcript.text))
            continue
        overview = best(candidates, 2)
        chosen = key_points(candidates, points, besides=overview)
        text = " ".join(candidate.passage.text for candidate in overview)
        summaries.append(Summary(text, tuple(c.passage.as_point() for c in chosen)))
    return summaries
