"""What follows the overview in a summary of a set length."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle

from vidgist.stages.core.transcript import Point
from vidgist.stages.summarize import wording
from vidgist.stages.summarize.draft import Draft
from vidgist.stages.summarize.notes import Notes
from vidgist.stages.summarize.parts import Part
from vidgist.stages.summarize.titles import is_noun_phrase

_TOPIC_VERBS = ("discuss", "cover", "address")


def further_sentences(
    draft: Draft, notes: Mapping[Part, Notes], points: Sequence[Point]
) -> list[tuple[int, Point]]:
    """With their positions, the most wanted first: main facts, topics, and the other facts."""
    main, others = [], []
    for part, own in notes.items():
        free = (f for f in own.facts if f not in points and not wording.leans_back(f.text))
        placed = [(part.position_of(fact), fact) for fact in free]
        main += placed[:1]
        others += placed[1:]
    return [*main, *_topics(draft, notes), *others]


def _topics(draft: Draft, notes: Mapping[Part, Notes]) -> Iterator[tuple[int, Point]]:
    titled = [part for part, own in notes.items() if is_noun_phrase(own.topic)]
    for part, verb in zip(titled, cycle(_TOPIC_VERBS)):
        verb = wording.conjugated(draft.subject, verb)
        text = f"{draft.subject} also {verb} {notes[part].topic}."
        yield max(part.position - 1, 0), Point(text, part.passages[0].start, part.passages[-1].end)
