"""Greedy decoding of a batch of windows, under Whisper's timestamp rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vidgist.stages.transcribe.model import POSITION_SECONDS, Encoded, Tokens, Whisper
from vidgist.stages.transcribe.voice import FRAME_SECONDS, Frames

MAX_TOKENS = 224
LATEST_FIRST_TIME = 50
"""The first segment starts within a second."""
LOOP_TOKENS, LOOP_REPEATS = 40, 4
"""A phrase that is repeated this often, over this many tokens, is a loop."""
SPEECH_LEFT_SECONDS = 1.0
"""Whisper may not stop with this much speech to come, as it likes to when the speaker changes."""
MAX_URGINGS = 3
MASKED = -1e9


@dataclass(slots=True)
class Draft:
    """What the decoder wrote for one window."""

    window: Frames
    tokens: list[int] = field(default_factory=list)
    """Text and timestamps, then the end token unless decoding was broken off."""
    log_probabilities: list[float] = field(default_factory=list)
    attention: list[NDArray[np.float32]] = field(default_factory=list)
    """For each token, the weight of each audio position."""
    urgings: int = 0
    """How often the decoder was kept from stopping."""

    def cut(self, length: int) -> None:
        del self.tokens[length:], self.log_probabilities[length:], self.attention[length:]


@dataclass(frozen=True, slots=True)
class FirstImpression:
    languages: dict[str, float]
    no_speech: float


def listen(whisper: Whisper, encoded: Encoded) -> list[FirstImpression]:
    """What Whisper makes of each window before it writes a word."""
    tokens, batch = whisper.tokens, len(encoded.audio)
    _, logits, shares, special, _ = whisper.decoder.run(
        tokens=np.full((batch, 1), tokens.start),
        positions=np.zeros((batch, 1)),
        mask=np.zeros((batch, 1, 1, 1)),
        audio=encoded.audio,
        levels=encoded.levels,
    )
    impressions = []
    for text_total, row in zip(logits - np.log(shares), special, strict=True):
        spoken = row[[token - tokens.end for token in tokens.languages.values()]]
        languages = np.exp(spoken - _log_sum(spoken)).tolist()
        no_speech = row[tokens.no_speech - tokens.end] - np.logaddexp(text_total, _log_sum(row))
        impressions.append(
            FirstImpression(
                dict(zip(tokens.languages, languages, strict=True)), float(np.exp(no_speech))
            )
        )
    return impressions


def decode(
    whisper: Whisper,
    encoded: Encoded,
    prompts: Sequence[list[int]],
    windows: Sequence[Frames],
) -> list[Draft]:
    """A draft for each window. The prompts are of one length; finished rows leave the batch."""
    tokens = whisper.tokens
    drafts = [Draft(window) for window in windows]
    active, fed, past = drafts, np.array(prompts), 0
    held: dict[str, NDArray[Any]] = {"audio": encoded.audio, "levels": encoded.levels}
    with whisper.decoder.session() as session:
        while active:
            batch, new = fed.shape
            mask = np.triu(np.full((batch, 1, new, past + new), MASKED, np.float32), past + 1)
            positions = np.tile(np.arange(past, past + new), (batch, 1))
            outputs = session.run(tokens=fed, positions=positions, mask=mask, **held)
            held, past = {}, past + new
            going_on = []
            for row, (draft, best, logit, share, special, attention) in enumerate(
                zip(active, *outputs, strict=True)
            ):
                token, log_probability = choose(tokens, draft.tokens, best, logit, share, special)
                if token == tokens.end and _is_early(draft, tokens):
                    draft.urgings += 1
                    special[0] = MASKED
                    token, log_probability = choose(
                        tokens, draft.tokens, best, logit, share, special
                    )
                draft.tokens.append(token)
                draft.log_probabilities.append(log_probability)
                draft.attention.append(attention)
                if token != tokens.end and not _break_off(draft, tokens):
                    going_on.append(row)
            if 0 < len(going_on) < batch:
                session.keep(going_on)
            active = [active[row] for row in going_on]
            fed = np.array([draft.tokens[-1:] for draft in active])
    return drafts


def choose(
    tokens: Tokens,
    written: Sequence[int],
    best_text: int,
    text_logit: float,
    text_share: float,
    special: NDArray[np.float32],
) -> tuple[int, float]:
    """The next token and its log probability. Timestamps come in pairs and never go back."""
    is_time = [token >= tokens.first_time for token in written[-2:]]
    opened = bool(written) and all(is_time)
    closed = is_time == [False, True]
    last_time = next((token for token in reversed(written) if token >= tokens.first_time), None)

    earliest = tokens.first_time if last_time is None else last_time + (not closed)
    times = special[earliest - tokens.end :]
    if not written:
        times = times[: LATEST_FIRST_TIME + 1]
    time_total = -np.inf if opened or not len(times) else _log_sum(times)
    end_logit = float(special[0]) if written else -np.inf
    if closed or not written:
        text_logit = -np.inf

    if time_total > max(text_logit, end_logit):
        return earliest + int(times.argmax()), float(times.max() - time_total)
    total = np.logaddexp.reduce([text_logit - np.log(text_share), end_logit, time_total])
    if end_logit > text_logit:
        return tokens.end, float(end_logit - total)
    return int(best_text), float(text_logit - total)


def loop_start(text: Sequence[int]) -> int | None:
    """If the text ends in a loop, the index at which it first repeats itself."""
    for period in range(1, len(text) // LOOP_REPEATS + 1):
        start = len(text)
        while start > period and text[start - 1] == text[start - 1 - period]:
            start -= 1
        if len(text) - start + period >= max(LOOP_TOKENS, LOOP_REPEATS * period):
            return start
    return None


def _is_early(draft: Draft, tokens: Tokens) -> bool:
    """Whether speech is left after both the last timestamp and the last place listened to."""
    if draft.urgings == MAX_URGINGS or draft.tokens[-1] < tokens.first_time:
        return False
    places = [place for place, token in enumerate(draft.tokens) if token < tokens.end]
    listened = [int(draft.attention[place].argmax()) for place in places[-3:]]
    position = max(draft.tokens[-1] - tokens.first_time, min(listened, default=0))
    rest = draft.window[int(position * POSITION_SECONDS / FRAME_SECONDS) :]
    return rest.speech_seconds >= SPEECH_LEFT_SECONDS


def _break_off(draft: Draft, tokens: Tokens) -> bool:
    """Whether the draft is full or in a loop, which is then cut to its first round."""
    if len(draft.tokens) % 8:
        return False
    places = [place for place, token in enumerate(draft.tokens) if token < tokens.end]
    start = loop_start([draft.tokens[place] for place in places])
    if start is not None:
        draft.cut(places[start])
    return start is not None or len(draft.tokens) >= MAX_TOKENS


def _log_sum(logits: NDArray[np.float32]) -> float:
    highest = logits.max()
    return float(highest + np.log(np.exp(logits - highest).sum()))
