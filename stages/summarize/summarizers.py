"""The summarizers by name, and what they have in common."""

import re
from collections.abc import Sequence
from pathlib import Path

from vidgist.stages.core.errors import SettingsError
from vidgist.stages.core.transcript import Summary, Transcript

_WRITERS = {"smollm2": "HuggingFaceTB/SmolLM2-1.7B-Instruct"}

DEFAULT_SUMMARIZER = "smollm2"
SUMMARIZERS = (*_WRITERS, "textrank")

_VERY_SHORT = 60
"""A transcript of no more words is its own summary."""


def check_summarizer(name: str) -> None:
    """Refuse a name that is neither ours, nor a folder, nor shaped like a hub model's."""
    if name in SUMMARIZERS or re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name):
        return
    if not name or not Path(name).expanduser().is_dir():
        raise SettingsError(
            f"Unknown summarizer {name!r}: choose {' or '.join(SUMMARIZERS)}, or give a chat "
            "model's folder or its hub name, as owner/model."
        )


def summarize(
    transcripts: Sequence[Transcript],
    *,
    summarizer: str = DEFAULT_SUMMARIZER,
    device: str = "auto",
    points: int | None = None,
    words: int | None = None,
    checked: bool = True,
    server: str | None = None,
    query: str | None = None,
) -> list[Summary]:
    """Summarize what was kept of each transcript. `points` is how many key points to give."""
    from vidgist.stages.summarize.draft import make_draft

    check_summarizer(summarizer)
    if points is not None and points < 0:
        raise SettingsError(f"The number of key points cannot be negative: {points}.")
    extractive = summarizer == "textrank"
    drafts = {
        index: draft
        for index, transcript in enumerate(transcripts)
        if len(transcript.text.split()) > _VERY_SHORT
        and (draft := make_draft(transcript, points, quote_overview=extractive)).candidates
    }
    if extractive or not drafts:
        summaries = [draft.summary() for draft in drafts.values()]
    else:
        from vidgist.stages.summarize.writing import write

        summaries = write(list(drafts.values()), _WRITERS.get(summarizer, summarizer), device)
    made = dict(zip(drafts, summaries, strict=True))
    return [made.get(i) or Summary(transcript.text) for i, transcript in enumerate(transcripts)]
