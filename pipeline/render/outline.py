"""What a document says, whatever its format: the summary if there is one, else the transcript."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from vidgist.render.common import paragraphs, printable
from vidgist.result import Result
from vidgist.stages.core.transcript import Chapter, Point, Seconds, Summary

STEPS = "Steps"
"""The heading of the one list that is numbered."""


@dataclass(frozen=True, slots=True)
class Entry:
    text: str
    start: Seconds | None = None
    lead: str = ""
    """A speaker, a chapter's title, or what the text is."""
    number: int | None = None


@dataclass(frozen=True, slots=True)
class Outline:
    title: str
    body: list[Entry]
    sources: list[Seconds] = field(default_factory=list)
    """When the overview's sentences were said, in their order."""
    lists: dict[str, list[Entry]] = field(default_factory=dict)
    """By heading. None is empty."""


def outline(result: Result) -> Outline:
    title = printable(result.title or "")
    if result.summary is None:
        body = [
            _entry(" ".join(sentence.text for sentence in run), run[0].start, run[0].speaker)
            for run in paragraphs(result.sentences)
        ]
        return Outline(title, body)
    summary = for_reading(result.summary)
    lists = {
        heading: [
            replace(_entry(point.text, point.start), number=number if heading == STEPS else None)
            for number, point in enumerate(points, 1)
        ]
        for heading, points in lists_of(summary, result.query).items()
    }
    if summary.chapters:
        lists["Chapters"] = [_entry(c.text, c.start, c.title) for c in summary.chapters]
    question = [_entry(result.query, lead="Question")] if result.query else []
    sources = [sentence.start for sentence in summary.sentences if sentence.start is not None]
    return Outline(title, [*question, _entry(summary.text)], sources, lists)


def for_reading(summary: Summary) -> Summary:
    """No key point repeats another list, and quotations among written sentences are marked."""
    listed = {point.text for point in (*summary.steps, *summary.decisions, *summary.actions)}
    summary = replace(summary, points=tuple(p for p in summary.points if p.text not in listed))
    if all(point.quoted for point in summary.statements):
        return summary
    return _with_each_point(summary, lambda p: replace(p, text=f"“{p.text}”") if p.quoted else p)


def lists_of(summary: Summary, query: str | None) -> dict[str, tuple[Point, ...]]:
    """The lists that hold something, by heading."""
    lists = {
        STEPS: summary.steps,
        "Decisions": summary.decisions,
        "Action items": summary.actions,
        "Passages" if query else "Key points": summary.points,
    }
    return {heading: points for heading, points in lists.items() if points}


def _with_each_point(summary: Summary, change: Callable[[Point], Point]) -> Summary:
    def each(points: Sequence[Point]) -> tuple[Point, ...]:
        return tuple(map(change, points))

    def text(prose: Summary | Chapter) -> str:
        return " ".join(sentence.text for sentence in each(prose.sentences)) or prose.text

    return Summary(
        text(summary),
        each(summary.points),
        tuple(replace(c, text=text(c), sentences=each(c.sentences)) for c in summary.chapters),
        *map(each, (summary.sentences, summary.steps, summary.decisions, summary.actions)),
    )


def _entry(text: str, start: Seconds | None = None, lead: str | None = None) -> Entry:
    return Entry(printable(text), start, printable(lead or ""))
