"""Times words by where in the window the decoder listened as it wrote them."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from vidgist.stages.core.transcript import Word
from vidgist.stages.transcribe.decoding import Draft
from vidgist.stages.transcribe.model import POSITION_SECONDS, Tokens
from vidgist.stages.transcribe.voice import FRAME_SECONDS, MAYBE_SPEECH, Frames


@dataclass(frozen=True, slots=True)
class HeardWord:
    text: str
    first: int
    last: int
    """The word lies in the window's frames [first, last), which may include a pause."""
    segment: int
    """Words between the same two timestamps have the same number."""


def align(draft: Draft, tokens: Tokens) -> list[HeardWord]:
    places = [place for place, token in enumerate(draft.tokens) if token < tokens.end]
    if not places:
        return []
    # The token after the text takes whatever sound follows the last word.
    rows = [*places, min(places[-1] + 1, len(draft.tokens) - 1)]
    window = draft.window
    positions = int(np.ceil(len(window) * FRAME_SECONDS / POSITION_SECONDS))
    starts = share_out(np.stack([draft.attention[row][:positions] for row in rows]))
    frames = (
        np.minimum(starts * POSITION_SECONDS / FRAME_SECONDS, len(window) - 1).astype(int).tolist()
    )

    pieces = [tokens.decode([draft.tokens[place]]) for place in places]
    firsts = [i for i, piece in enumerate(pieces) if i == 0 or piece[:1].isspace()]
    words = []
    for first, following in zip(firsts, [*firsts[1:], len(places)], strict=True):
        own = places[first:following]
        # A word ends where its closing punctuation begins, since that takes the pause.
        spoken = max(
            (i for i in range(first, following) if any(map(str.isalnum, pieces[i]))), default=first
        )
        words += [
            HeardWord(text, frames[first], frames[spoken + 1], own[0] - first)
            for text in tokens.decode([draft.tokens[place] for place in own]).split()
        ]
    return words


def share_out(attention: NDArray[np.float32]) -> NDArray[np.int64]:
    """Where each row starts when the columns are dealt to the rows in order, to most attention."""
    strength = np.sqrt(attention)
    strength /= np.sqrt(np.square(strength).sum(axis=0) + 1e-4)
    before = np.pad(np.cumsum(strength, axis=1, dtype=np.float64), ((0, 0), (1, 0)))
    best, entries = before[0], []
    for row in before[1:]:
        entries.append(best - row)
        best = row + np.maximum.accumulate(entries[-1])
    starts = [attention.shape[1]]
    for entry in reversed(entries):
        starts.append(int(entry[: starts[-1] + 1].argmax()))
    return np.array([0, *reversed(starts[1:])])


def timed(word: HeardWord, window: Frames) -> Word:
    """The word in the recording's time, without the silence around it or any that was dropped."""
    span = window[word.first : max(word.last, word.first + 1)]
    voiced = span.numbers[span.voice >= MAYBE_SPEECH]
    numbers = voiced if len(voiced) else span.numbers
    run = max(np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1), key=len)
    end = run[-1] + (word.last > word.first)
    return Word(
        word.text, round(float(run[0] * FRAME_SECONDS), 3), round(float(end * FRAME_SECONDS), 3)
    )


def segments(words: list[HeardWord]) -> list[list[HeardWord]]:
    return [list(group) for _, group in groupby(words, lambda word: word.segment)]
