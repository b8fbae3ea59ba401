"""Chapters: the uploader's, or else one for each topic of a long recording."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from vidgist.stages.core.transcript import Chapter
from vidgist.stages.summarize.clarity import CLEAR, clarity
from vidgist.stages.summarize.keyphrases import keyphrases
from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.selection import Candidate, rank
from vidgist.stages.summarize.topics import topic_starts

LONG_RECORDING = 1400
"""The number of words, about nine minutes of speech, from which chapters are looked for."""


@dataclass(frozen=True, slots=True)
class Section:
    chapter: Chapter
    candidates: list[Candidate]
    """Ranked within the chapter."""
    keyphrases: list[str]
    """Empty for an uploader's chapter, which needs no title from us."""


def find_sections(
    passages: Sequence[Passage], given: Sequence[Chapter], salience: Sequence[float] | None
) -> list[Section]:
    starts = [chapter.start for chapter in given] + [passage.start for passage in passages]
    if given and passages and None not in starts:
        chapters = sorted(given, key=lambda chapter: chapter.start or 0.0)
        parts = _parts_by_time(passages, chapters)
        phrases: list[list[str]] = [[] for _ in parts]
    elif sum(passage.length for passage in passages) >= LONG_RECORDING:
        edges = _without_small_talk([*topic_starts(passages), len(passages)], passages)
        parts = [list(passages[start:end]) for start, end in pairwise(edges)]
        phrases = keyphrases(parts, 4)
        ends = [*(part[0].start for part in parts[1:]), passages[-1].end]
        chapters = [
            Chapter(_title(found) or f"Part {number}", part[0].start, end)
            for number, (found, part, end) in enumerate(zip(phrases, parts, ends, strict=True), 1)
        ]
    else:
        return []
    sections = []
    position = 0
    for chapter, part, found in zip(chapters, parts, phrases, strict=True):
        sections.append(Section(chapter, rank(part, salience, position), found))
        position += sum(passage.length for passage in part)
    return sections


def _without_small_talk(edges: list[int], passages: Sequence[Passage]) -> list[int]:
    """The wait for latecomers, and the goodbyes, join the chapter beside them."""
    for outer, inner in ((0, 1), (-1, -2)):
        start, end = sorted((edges[outer], edges[inner]))
        if len(edges) > 3 and sum(clarity(p) >= CLEAR for p in passages[start:end]) < 2:
            del edges[inner]
    return edges


def _parts_by_time(passages: Sequence[Passage], chapters: Sequence[Chapter]) -> list[list[Passage]]:
    starts = [chapter.start or 0.0 for chapter in chapters]
    parts: list[list[Passage]] = [[] for _ in chapters]
    current = 0
    for passage in passages:
        # Uploaders mark whole seconds, so a chapter's first word often comes just before its mark.
        middle = ((passage.start or 0.0) + (passage.end or 0.0)) / 2
        # Captions can overlap, and a chapter must still be one unbroken run.
        current = max(bisect_right(starts, middle) - 1, current)
        parts[current].append(passage)
    return parts


def _title(phrases: Sequence[str]) -> str:
    return capitalized(" and ".join(filter(None, (", ".join(phrases[:2]), *phrases[2:3]))))


def capitalized(title: str) -> str:
    return title[:1].upper() + title[1:]
