"""What a document says, whatever its format: the summary if there is one, else the transcript."""

from dataclasses import dataclass

from vidgist.render.common import paragraphs, printable
from vidgist.result import Result
from vidgist.stages.core.transcript import Seconds


@dataclass(frozen=True, slots=True)
class Entry:
    text: str
    start: Seconds | None = None
    lead: str = ""
    """A speaker or a chapter's title."""


@dataclass(frozen=True, slots=True)
class Outline:
    title: str
    body: list[Entry]
    lists: dict[str, list[Entry]]
    """By heading. None is empty."""


def outline(result: Result) -> Outline:
    title = printable(result.title or "")
    if result.summary is None:
        body = [
            _entry(" ".join(sentence.text for sentence in run), run[0].start, run[0].speaker)
            for run in paragraphs(result.sentences)
        ]
        return Outline(title, body, {})
    lists = {
        "Key points": [_entry(point.text, point.start) for point in result.summary.points],
        "Chapters": [_entry(c.text, c.start, c.title) for c in result.summary.chapters],
    }
    filled = {heading: entries for heading, entries in lists.items() if entries}
    return Outline(title, [_entry(result.summary.text)], filled)


def _entry(text: str, start: Seconds | None = None, lead: str | None = None) -> Entry:
    return Entry(printable(text), start, printable(lead or ""))
