"""Turns the tagger's opinion of each word into whole passages to remove."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from vidgist.stages.core.transcript import Reason, Sentence, Transcript
from vidgist.stages.tagging.labels import Role
from vidgist.stages.tagging.tagger import Tags
from vidgist.stages.trim import clauses
from vidgist.stages.trim.sponsors import framed_reads

_SURE_AT_EDGE = 0.5
"""The mean chance of having no subject matter that a passage needs at the start or the end."""
_SURE_INSIDE = 0.85
_PLAIN_CONTENT = 0.2
_FEWEST_WORDS = 5
_REASONS: dict[int, Reason] = {
    Role.INTRO: "intro",
    Role.OUTRO: "outro",
    Role.SPONSOR: "sponsor",
    Role.PROMOTION: "promotion",
}


def mark_passages(transcript: Transcript, tags: Tags) -> Transcript:
    chances = np.exp(tags.of(Role))
    empty = 1 - chances[:, Role.CONTENT]
    starts = transcript.sentence_bounds
    placed = list(zip(starts, transcript.sentences, strict=False))
    means = [float(empty[start:stop].mean()) for start, stop in pairwise(starts)]
    # However much is removed beyond it, a sentence of plain content stops a cut.
    solid = [
        number
        for number, sentence in enumerate(transcript.sentences)
        if means[number] < _PLAIN_CONTENT and len(sentence.words) >= _FEWEST_WORDS
    ] or [len(placed), 0]
    # A cut is worth the sum of these over what it removes, so one doubtful word does not stop it.
    worth = np.concatenate([[0.0], np.cumsum(empty - _SURE_AT_EDGE)])
    first = max(_starts(placed[: solid[0] + 1]), key=lambda cut: worth[cut], default=0)
    stops = [starts[-1], *(cut for cut in _stops(placed[solid[-1] :]) if cut > first)]
    last = min(stops, key=lambda cut: worth[cut])
    is_aside = _asides(means)
    sponsored = {number for read in framed_reads(transcript.sentences) for number in read}

    sentences: list[Sentence] = []
    for number, (start, sentence) in enumerate(placed):
        stop = start + len(sentence.words)
        inside = max(start, first), min(stop, last)
        cuts = sorted({start, stop, *(cut for cut in (first, last) if start < cut < stop)})
        for low, high in pairwise(cuts):
            reason = sentence.removed
            if (low, high) != inside:
                reason = _edge_reason(chances[low:high], "intro" if high <= first else "outro")
            elif number in sponsored:
                reason = "sponsor"
            elif is_aside[number]:
                reason = _inside_reason(chances[low:high], sentence)
            words = sentence.words[low - start : high - start]
            if len(cuts) > 2 and reason is None:
                words = clauses.as_sentence(words)
            sentences.append(replace(sentence, words=words, removed=reason))
    if all(sentence.removed for sentence in sentences):  # Then this is what the recording is about.
        return transcript
    return replace(transcript, sentences=tuple(sentences))


def _starts(placed: list[tuple[int, Sentence]]) -> Iterator[int]:
    """Where the content could start: at a clause, and before the topic is stated."""
    for start, sentence in placed:
        words = sentence.words
        for at in range(len(words)):
            if at == 0 or clauses.can_start_at(words, at):
                yield start + at
            if clauses.states_topic(words[at : at + 9], from_start=True):
                return


def _stops(placed: list[tuple[int, Sentence]]) -> Iterator[int]:
    for start, sentence in placed:
        for at in range(len(sentence.words)):
            if at == 0 or clauses.can_stop_at(sentence.words, at):
                yield start + at


def _asides(means: list[float]) -> list[bool]:
    """Runs of likely sentences in mid-recording, of which at least one is beyond doubt."""
    flags: list[bool] = []
    for _, group in groupby(means, lambda mean: mean > _SURE_AT_EDGE):
        run = list(group)
        flags += [max(run) > _SURE_INSIDE] * len(run)
    return flags


def _edge_reason(chances: NDArray[np.float32], edge: Reason) -> Reason:
    likeliest = _REASONS.get(int(chances.sum(0).argmax()))
    return "sponsor" if likeliest == "sponsor" else edge


def _inside_reason(chances: NDArray[np.float32], sentence: Sentence) -> Reason | None:
    reason = _REASONS.get(int(chances.sum(0).argmax()))
    return None if reason == "intro" and clauses.states_topic(sentence.words) else reason
