"""Choosing the sentences that matter, from the whole of a recording."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from vidgist.stages.summarize.clarity import CLEAR, clarity
from vidgist.stages.summarize.cues import ADVERT
from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.textrank import textrank

_REPEATS = 0.6
"""The share of its terms that a sentence may have in common with one already chosen."""

_SALIENCE_WEIGHT = 0.4
"""BertSum favours sentences that announce a topic, which on their own make thin key points."""

_ADVERT_REACH = range(-2, 3)
"""The sentences around a plug that trimming left in are likely to belong to it."""

_ANNOUNCES = re.compile(
    r"\b(th(is|e) (video|episode|clip|lecture|lesson|talk|tutorial|meeting|goal|agenda)|today"
    r"|this (morning|week)|(talk|talking|speak|tell you) about|(show|teach) you|how to)\b.{15}",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Candidate:
    passage: Passage
    position: int
    """The number of words before it."""
    score: float
    clear: bool
    salience: float = 1.0


def rank(
    passages: Sequence[Passage], salience: Sequence[float] | None = None, position: int = 0
) -> list[Candidate]:
    """Score each passage by how central it is and how well it reads alone. The order is kept.

    `salience` is BertSum's chance for each sentence of the transcript.
    """
    candidates = []
    adverts = [index for index, passage in enumerate(passages) if ADVERT.search(passage.text)]
    in_advert = {index + step for index in adverts for step in _ADVERT_REACH}
    centralities = textrank([passage.terms for passage in passages])
    for index, (passage, centrality) in enumerate(zip(passages, centralities, strict=True)):
        clearness = clarity(passage) * (0.1 if index in in_advert else 1)
        chance = 1.0 if salience is None else salience[passage.sentence]
        score = centrality * clearness * chance**_SALIENCE_WEIGHT
        candidates.append(Candidate(passage, position, score, clearness >= CLEAR, chance))
        position += passage.length
    return candidates


def around(
    candidates: Sequence[Candidate], focus: Candidate, before: int, after: int
) -> Sequence[Candidate]:
    """`focus` and the candidates that lie within so many words of it."""
    first = bisect_left(candidates, focus.position - before, key=lambda c: c.position)
    reach = focus.position + focus.passage.length + after
    last = bisect_right(candidates, reach, key=lambda c: c.position + c.passage.length)
    return candidates[first:last]


def in_context(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Scores for a writer, which reads a sentence together with its neighbours."""
    return [
        replace(c, score=c.score + fmean(near.score for near in around(candidates, c, 30, 30)))
        for c in candidates
    ]


def count_words(candidates: Sequence[Candidate]) -> int:
    return sum(candidate.passage.length for candidate in candidates)


def best(
    candidates: Sequence[Candidate],
    count: int,
    *,
    besides: Sequence[Candidate] = (),
) -> list[Candidate]:
    """Up to `count` top candidates that repeat neither each other nor `besides`, in time order."""
    chosen: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda c: (not c.clear, -c.score)):
        if len(chosen) >= count:
            break
        if not any(_repeats(candidate, other) for other in (*chosen, *besides)):
            chosen.append(candidate)
    return sorted(chosen, key=lambda candidate: candidate.position)


def spread(
    candidates: Sequence[Candidate],
    count: int,
    *,
    besides: Sequence[Candidate] = (),
) -> list[Candidate]:
    """The best of each of `count` equal stretches. One with nothing to offer yields its turn."""
    if not candidates or count <= 0:
        return []
    first = candidates[0].position
    span = candidates[-1].position + candidates[-1].passage.length - first
    stretches: dict[int, list[Candidate]] = {}
    for candidate in candidates:
        stretches.setdefault((candidate.position - first) * count // span, []).append(candidate)
    chosen: list[Candidate] = []
    for stretch in stretches.values():
        chosen += best([c for c in stretch if c.clear], 1, besides=(*besides, *chosen))
    chosen += best(candidates, count - len(chosen), besides=(*besides, *chosen))
    return sorted(chosen, key=lambda candidate: candidate.position)


def usual_points(candidates: Sequence[Candidate]) -> float:
    """A minute of speech gets about 4 key points, an hour 13 and ten hours 25."""
    return float(0.9 * count_words(candidates) ** 0.29)


def _repeats(candidate: Candidate, other: Candidate) -> bool:
    mine, theirs = set(candidate.passage.terms), set(other.passage.terms)
    if not mine or not theirs:
        return candidate.passage.text == other.passage.text
    return len(mine & theirs) > _REPEATS * min(len(mine), len(theirs))


def announcements(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Early sentences that say what is coming: chatter, but they name the subject."""
    return [c for c in candidates[:12] if _ANNOUNCES.search(c.passage.text) and c.passage.terms]


def headline(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The sentence that BertSum takes to name the subject, if it has read them."""
    telling = [c for c in candidates if c.salience < 1 and len(set(c.passage.terms)) > 1]
    return sorted(telling, key=lambda candidate: -candidate.salience)[:1]


def excerpt(candidates: Sequence[Candidate], words: int) -> list[Candidate]:
    """About `words` words that stand for the whole: its opening, and the best of each stretch."""
    telling = [candidate for candidate in candidates if candidate.passage.terms]
    if count_words(telling) <= words:
        return telling
    opening = announcements(telling)[:2]
    rest = [candidate for candidate in telling if candidate not in opening]
    room = words - count_words(opening)
    chosen = spread(rest, max(room // 20, 1), besides=opening)
    if chosen and abs(count_words(chosen) - room) > room / 10:
        chosen = spread(rest, max(len(chosen) * room // count_words(chosen), 1), besides=opening)
    return sorted(opening + chosen, key=lambda candidate: candidate.position)
