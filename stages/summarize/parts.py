"""The stretches of a recording that a writer reads, one at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from vidgist.stages.core.transcript import Point
from vidgist.stages.summarize.draft import Draft
from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.selection import Candidate, count_words, in_context
from vidgist.stages.summarize.terms import terms

READ_WORDS = 230
"""How much of a part the writer reads. Its time is in proportion."""
_SHORTEST_WORDS = 110
_POINTS_A_PART = 2


@dataclass(frozen=True, slots=True, eq=False)
class Part:
    candidates: Sequence[Candidate]
    section: int | None
    """The index of its chapter."""

    @property
    def passages(self) -> list[Passage]:
        return [candidate.passage for candidate in self.candidates]

    @property
    def position(self) -> int:
        return self.candidates[0].position

    def position_of(self, fact: Point) -> int:
        """That of the sentence with most of its words."""
        wanted = set(terms(fact.text))
        return max(
            self.candidates, key=lambda c: len(wanted.intersection(c.passage.terms))
        ).position

    def excerpt(self, words: int = READ_WORDS) -> str:
        """Its best stretches, a line each, so that they do not seem to follow on."""
        telling = [c for c in self.candidates if len(c.passage.terms) > 1] or self.candidates
        chosen, room = set(), words
        for candidate in sorted(in_context(telling), key=lambda c: -c.score):
            if candidate.passage.length <= room:
                chosen.add(candidate.position)
                room -= candidate.passage.length
        runs = groupby(telling, key=lambda candidate: candidate.position in chosen)
        return "\n".join(" ".join(c.passage.in_context for c in run) for read, run in runs if read)


def divide(draft: Draft, points: int) -> list[Part]:
    """The chapters, cut further if they are too few for so many points. The weightiest is first."""
    whole = count_words(draft.candidates)
    size = max(whole * _POINTS_A_PART / max(points, 1), _SHORTEST_WORDS)
    if not draft.sections:
        count = max(round(whole / size), math.ceil(whole / (2 * READ_WORDS)))
        return _cut(draft.candidates, count, None)
    chapters = ((index, draft.sections[index].candidates) for index in draft.main_sections())
    return [
        part for index, own in chapters for part in _cut(own, round(count_words(own) / size), index)
    ]


def _cut(candidates: Sequence[Candidate], count: int, section: int | None) -> list[Part]:
    words = count_words(candidates)
    runs = groupby(candidates, key=lambda c: (c.position - candidates[0].position) * count // words)
    return [Part(list(run), section) for _, run in runs]
