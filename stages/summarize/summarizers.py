"""The summarizers by name, and what they have in common."""

import re
from collections.abc import Sequence
from pathlib import Path

from vidgist.stages.core.errors import SettingsError
from vidgist.stages.core.transcript import Summary, Transcript
from vidgist.stages.summarize import bertsum

_WRITERS = {
    "granite": "ibm-granite/granite-3.3-2b-instruct",
    "smollm2": "HuggingFaceTB/SmolLM2-1.7B-Instruct",
}

DEFAULT_SUMMARIZER = "granite"
DEFAULT_SELECTOR = "bertsum-ext"
SUMMARIZERS = (*_WRITERS, "bertsum-ext", "bertsum-abs", "matchsum", "textrank")


def check_summarizer(name: str) -> None:
    """Refuse a name that is neither ours, nor a folder, nor shaped like a hub model's."""
    if name in SUMMARIZERS or re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name):
        return
    if not name or not Path(name).expanduser().is_dir():
        raise SettingsError(
            f"Unknown summarizer {name!r}: choose one of {', '.join(SUMMARIZERS)}, or give a "
            "model's folder or its hub name, as owner/model."
        )


def check_selector(name: str) -> None:
    if name != "textrank" and bertsum.kind_of(name) != "ext":
        raise SettingsError(
            f"Unknown selector {name!r}: choose bertsum-ext or textrank, or give the folder of a "
            "BertSumExt checkpoint."
        )


def summarize(
    transcripts: Sequence[Transcript],
    *,
    summarizer: str = DEFAULT_SUMMARIZER,
    selector: str = DEFAULT_SELECTOR,
    device: str = "auto",
    points: int | None = None,
    words: int | None = None,
    checked: bool = True,
    server: str | None = None,
    query: str | None = None,
) -> list[Summary]:
    """Summarize what was kept of each transcript, or answer `query` from it.

    `points` is how many key points to give. With `words` the summary is one text of about that
    length. With `server`, an address, `summarizer` is the name of a model there.
    `selector` chooses what a chat model or an encoder-decoder reads.
    """
    from vidgist.stages.summarize.methods import Method

    if points is not None and points < 0:
        raise SettingsError(f"The number of key points cannot be negative: {points}.")
    if words is not None and words < 1:
        raise SettingsError(f"A summary must have at least one word, not {words}.")
    if server:
        method = Method(summarizer, None, device, points, words, checked, server, selector)
    else:
        check_summarizer(summarizer)
        kind = "textrank" if summarizer == "textrank" else bertsum.kind_of(summarizer)
        model = _WRITERS.get(summarizer, summarizer)
        method = Method(model, kind, device, points, words, checked, server, selector)
    return method.answer(transcripts, query) if query else method.summarize(transcripts)
