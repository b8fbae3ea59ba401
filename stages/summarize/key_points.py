"""Which of a writer's facts become key points."""

from collections.abc import Iterator, Mapping, Sequence

from vidgist.stages.core.transcript import Point
from vidgist.stages.summarize import wording
from vidgist.stages.summarize.clarity import is_statement
from vidgist.stages.summarize.draft import LEAST_POINTS, Draft, Kind
from vidgist.stages.summarize.notes import Notes
from vidgist.stages.summarize.parts import Part
from vidgist.stages.summarize.selection import spread
from vidgist.stages.summarize.terms import terms

_BEST_SENTENCES = 12
_BESIDE_CHAPTERS = 0.75
"""Chapters tell some of what key points would."""


def take_key_points(
    draft: Draft, notes: Mapping[Part, Notes], overview: Sequence[Point]
) -> list[Point]:
    """In time order. The parts take turns, as they are ordered; quotations make up too few."""
    quoted = [pick for pick in draft.lists if pick.kind is Kind.POINT]
    shown = [point.text for point in overview]
    shown += [pick.quote().text for pick in draft.lists if pick.kind is not Kind.POINT]
    offered = sorted(_offers(notes), key=lambda offer: offer[0])
    chosen: dict[Point, int] = {}

    def add(point: Point, position: int, most: int, besides: Sequence[str] = ()) -> None:
        said = [*besides, *(other.text for other in chosen)]
        if len(chosen) < most and not any(wording.restates(point.text, [text]) for text in said):
            chosen[point] = position

    least = min(LEAST_POINTS, len(quoted)) if draft.points is None else draft.points
    usual = max(round(len(quoted) * (_BESIDE_CHAPTERS if draft.sections else 1)), least)
    for _, part, fact in offered:
        add(fact, part.position_of(fact), usual, shown)
    # A plain quotation that says something new is better than a fact that repeats.
    for candidate in sorted(draft.candidates, key=lambda c: -c.score)[:_BEST_SENTENCES]:
        if not draft.words and is_statement(candidate.passage):
            most = LEAST_POINTS if draft.points is None else least
            add(candidate.passage.as_point(), candidate.position, most, shown)
    # A fact that stands in the overview word for word is not said again.
    lent = [fact.text for _, _, fact in offered if fact in overview]
    for _, part, fact in offered:
        add(fact, part.position_of(fact), least, lent)
    for pick in sorted(quoted, key=lambda pick: -pick.candidate.score):
        add(pick.quote(), pick.candidate.position, least, lent)
    for candidate in spread(draft.candidates, least):
        if candidate.position not in chosen.values() and len(chosen) < (draft.points or 0):
            chosen[candidate.passage.as_point()] = candidate.position
    return sorted(chosen, key=lambda point: (point.start or 0, chosen[point]))


def _offers(notes: Mapping[Part, Notes]) -> Iterator[tuple[int, Part, Point]]:
    """Each fact that stands alone, with its turn. One that a chapter's next leans on stays."""
    for part, own in notes.items():
        leaning = [wording.leans_back(fact.text) for fact in own.facts] + [False]
        free = [
            fact
            for place, fact in enumerate(own.facts)
            if not (leaning[place] or (leaning[place + 1] and part.section is not None))
        ]
        topic = set(terms(own.topic))
        for turn, fact in enumerate(free):
            # When the main facts fail the check, a side remark is left in first place.
            is_aside = bool(topic) and topic.isdisjoint(terms(fact.text))
            is_lesser = is_aside or fact.quoted or wording.points_elsewhere(fact.text)
            yield turn + 2 * is_lesser, part, fact
