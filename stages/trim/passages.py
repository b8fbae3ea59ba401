"""Turns the tagger's opinion of each word into whole passages to remove."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from vidgist.stages.core.transcript import Reason, Sentence, Transcript
from vidgist.stages.tagging.labels import Role
from vidgist.stages.tagging.tagger import Tags
from vidgist.stages.trim import clauses

_SURE_AT_EDGE = 0.5
"""The mean chance of having no subject matter that a passage needs at the start or the end."""
_SURE_INSIDE = 0.85
_HOPELESS = -20
"""A cut that is worth this little has gone well into the content, and the search stops."""
_REASONS: dict[int, Reason] = {
    Role.INTRO: "intro",
    Role.OUTRO: "outro",
    Role.SPONSOR: "sponsor",
    Role.PROMOTION: "promotion",
}


def mark_passages(transcript: Transcript, tags: Tags) -> Transcript:
    chances = np.exp(tags.of(Role))
    empty = 1 - chances[:, Role.CONTENT]
    starts = [0, *accumulate(len(sentence.words) for sentence in transcript.sentences)]
    placed = list(zip(starts, transcript.sentences, strict=False))
    # A cut is worth the sum of these over what it removes, so one doubtful word does not stop it.
    worth = np.concatenate([[0.0], np.cumsum(empty - _SURE_AT_EDGE)])
    first = _content_start(placed, worth)
    last = _content_stop(placed, worth, first)

    sentences: list[Sentence] = []
    for start, sentence in placed:
        stop = start + len(sentence.words)
        inside = max(start, first), min(stop, last)
        cuts = sorted({start, stop, *(cut for cut in (first, last) if start < cut < stop)})
        for low, high in pairwise(cuts):
            reason = sentence.removed
            if (low, high) != inside:
                reason = _edge_reason(chances[low:high], "intro" if high <= first else "outro")
            elif empty[low:high].mean() > _SURE_INSIDE:
                reason = _inside_reason(chances[low:high], sentence)
            words = sentence.words[low - start : high - start]
            if len(cuts) > 2 and reason is None:
                words = clauses.as_sentence(words)
            sentences.append(replace(sentence, words=words, removed=reason))
    if all(sentence.removed for sentence in sentences):  # Then this is what the recording is about.
        return transcript
    return replace(transcript, sentences=tuple(sentences))


def _content_start(placed: list[tuple[int, Sentence]], worth: NDArray[np.float64]) -> int:
    def cuts() -> Iterator[int]:
        for start, sentence in placed:
            words = sentence.words
            for at in range(len(words)):
                if worth[start + at] < _HOPELESS or clauses.states_topic(
                    words[max(at - 8, 0) : at]
                ):
                    return
                if at == 0 or clauses.can_start_at(words, at):
                    yield start + at
        yield len(worth) - 1

    return max(cuts(), key=lambda cut: worth[cut])


def _content_stop(
    placed: list[tuple[int, Sentence]], worth: NDArray[np.float64], first: int
) -> int:
    def cuts() -> Iterator[int]:
        yield len(worth) - 1
        for start, sentence in reversed(placed):
            for at in reversed(range(len(sentence.words))):
                if start + at <= first or worth[-1] - worth[start + at] < _HOPELESS:
                    return
                if at == 0 or clauses.can_stop_at(sentence.words, at):
                    yield start + at

    return min(cuts(), key=lambda cut: worth[cut])


def _edge_reason(chances: NDArray[np.float32], edge: Reason) -> Reason:
    likeliest = _REASONS.get(int(chances.sum(0).argmax()))
    return "sponsor" if likeliest == "sponsor" else edge


def _inside_reason(chances: NDArray[np.float32], sentence: Sentence) -> Reason | None:
    if clauses.states_topic(sentence.words):
        return None
    return _REASONS.get(int(chances.sum(0).argmax()))
