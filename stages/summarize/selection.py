"""Choosing the sentences that matter, from the whole of a recording."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from vidgist.stages.summarize.clarity import CLEAR, clarity, is_step
from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.textrank import textrank

_REPEATS = 0.6
"""The share of its terms that a sentence may have in common with one already chosen."""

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


def rank(passages: Sequence[Passage]) -> list[Candidate]:
    """Score each passage by how central it is and how well it reads alone. The order is kept."""
    candidates = []
    position = 0
    for passage, centrality in zip(passages, textrank([p.terms for p in passages]), strict=True):
        clearness = clarity(passage)
        candidates.append(Candidate(passage, position, centrality * clearness, clearness >= CLEAR))
        position += passage.length
    return candidates


def count_words(candidates: Sequence[Candidate]) -> int:
    return sum(candidate.passage.length for candidate in candidates)


def best(
    candidates: Sequence[Candidate], count: int, *, besides: Sequence[Candidate] = ()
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
    candidates: Sequence[Candidate], count: int, *, besides: Sequence[Candidate] = ()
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


def key_points(
    candidates: Sequence[Candidate], count: int | None, *, besides: Sequence[Candidate] = ()
) -> list[Candidate]:
    """Without a `count`, a minute of speech gets about 4, an hour 13 and ten hours 25."""
    if count is not None:
        return spread(candidates, count, besides=besides)
    usual = 0.9 * count_words(candidates) ** 0.29
    # Instructions are of little use with steps left out.
    if sum(is_step(candidate.passage) for candidate in candidates) > len(candidates) / 4:
        usual *= 1.6
    chosen = spread(candidates, round(usual), besides=besides)
    return [candidate for candidate in chosen if candidate.clear] or best(chosen, 3)


def _repeats(candidate: Candidate, other: Candidate) -> bool:
    mine, theirs = set(candidate.passage.terms), set(other.passage.terms)
    if not mine or not theirs:
        return candidate.passage.text == other.passage.text
    return len(mine & theirs) > _REPEATS * min(len(mine), len(theirs))


def announcements(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Early sentences that say what is coming: chatter, but they name the subject."""
    return [c for c in candidates[:12] if _ANNOUNCES.search(c.passage.text) and c.passage.terms]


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
