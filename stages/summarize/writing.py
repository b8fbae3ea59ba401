"""Summaries by a chat model: first notes on each part of a recording, then an overview of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from vidgist.stages.core.transcript import Chapter, Point, Summary
from vidgist.stages.summarize import edits, wording
from vidgist.stages.summarize.chapters import capitalized
from vidgist.stages.summarize.draft import Draft, Kind, Pick, joined, told
from vidgist.stages.summarize.faithfulness import Checker, Entailment
from vidgist.stages.summarize.filling import further_sentences
from vidgist.stages.summarize.gists import run_together
from vidgist.stages.summarize.key_points import take_key_points
from vidgist.stages.summarize.notes import (
    Notes,
    chapter_request,
    checked_gist,
    checked_notes,
    notes_request,
)
from vidgist.stages.summarize.overview import checked_overview, overview_request
from vidgist.stages.summarize.parts import Part, divide
from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.request import Request, Writer
from vidgist.stages.summarize.selection import best
from vidgist.stages.summarize.titles import checked_title

_WORDS_A_PART = 18
"""What a part's notes add to a summary of a set length, after the check."""
_LEAST_PARTS = 6
_SHORT_BY = 0.75
_CHAPTER_SENTENCES = 3

_Job = tuple[Request, Callable[[str], None]]
"""A request, and what takes its reply."""


def write(drafts: Sequence[Draft], writer: Writer, entailment: Entailment | None) -> list[Summary]:
    writings = [_Writing(draft, entailment) for draft in drafts]
    for label, jobs_of in (
        ("Taking notes", _Writing.first_jobs),
        ("Writing the overview", _Writing.overview_jobs),
        ("Making up the length", _Writing.further_jobs),
    ):
        jobs = [job for writing in writings for job in jobs_of(writing)]
        replies = writer.reply([request for request, _ in jobs], label)
        for (_, take), reply in zip(jobs, replies, strict=True):
            take(reply)
    return [writing.summary() for writing in writings]


class _Writing:
    def __init__(self, draft: Draft, entailment: Entailment | None) -> None:
        self._draft, self._entailment = draft, entailment
        self._quoted_points = [pick for pick in draft.lists if pick.kind is Kind.POINT]
        further = (draft.words or 0) // _WORDS_A_PART
        self._parts = divide(draft, len(self._quoted_points) + 2 * further)
        """The weightiest first."""
        if draft.words and not self._quoted_points:
            del self._parts[max(further, _LEAST_PARTS) :]
        self._checker = Checker(draft.passages, entailment)
        self._notes: dict[Part, Notes] = {}
        self._edits: dict[Pick, Point] = {}
        self._overview: list[Point] = []

    def first_jobs(self) -> Iterator[_Job]:
        draft = self._draft
        if draft.sections or self._quoted_points:
            yield from self._notes_jobs()
        for pick in draft.lists:
            if pick.kind is not Kind.POINT and edits.needs_edit(pick):
                yield edits.edit_request(draft, pick), partial(self._take_edit, pick)

    def overview_jobs(self) -> Iterator[_Job]:
        """Also a sentence on each chapter that would be left with nothing of its own to say."""
        draft = self._draft
        yield overview_request(draft, self._notes), self._take_overview
        points = take_key_points(draft, self._notes, ())
        for index in () if draft.words else range(len(draft.sections)):
            parts = [part for part in self._notes if part.section == index]
            if parts and all(fact in points for part in parts for fact in self._notes[part].facts):
                request = chapter_request(draft, parts[0], self._notes[parts[0]])
                yield request, partial(self._take_gist, parts[0])

    def further_jobs(self) -> Iterable[_Job]:
        written = sum(len(point.text.split()) for point in self._overview)
        falls_short = written < _SHORT_BY * (self._draft.words or 0)
        return self._notes_jobs() if falls_short and not self._notes else ()

    def summary(self) -> Summary:
        draft = self._draft
        points = take_key_points(draft, self._notes, self._overview)
        chapters = [self._chapter(index, points) for index in range(len(draft.sections))]
        further = further_sentences(draft, self._notes, points)
        summary = draft.summary(self._overview, self._wording, chapters, further)
        sentences = run_together(summary.sentences, draft.subject)
        return replace(summary, text=joined(sentences), sentences=sentences, points=tuple(points))

    def _notes_jobs(self) -> Iterator[_Job]:
        return ((notes_request(part), partial(self._take_notes, part)) for part in self._parts)

    def _take_notes(self, part: Part, reply: str) -> None:
        checker = self._checker_of(part)
        reply = wording.unformatted(reply)
        notes = checked_notes(reply, self._draft, part, checker)
        if passages := self._untitled(part):
            topic = checked_title(reply, passages, checker)
            is_taken = any(topic == other.topic for other in self._notes.values())
            notes.topic = topic if topic and not is_taken else ""
        self._notes[part] = notes

    def _untitled(self, part: Part) -> list[Passage]:
        """What a title in the notes on `part` would stand for, if one is wanted."""
        if part.section is None:
            return part.passages if self._draft.words else []
        section = self._draft.sections[part.section]
        is_wanted = section.keyphrases and not self._topic(part.section)
        return [candidate.passage for candidate in section.candidates] if is_wanted else []

    def _take_edit(self, pick: Pick, reply: str) -> None:
        self._edits[pick] = edits.checked_edit(reply, self._draft, pick, self._entailment)

    def _take_gist(self, part: Part, reply: str) -> None:
        self._notes[part].gist = checked_gist(reply, self._draft, self._checker_of(part))

    def _checker_of(self, part: Part) -> Checker:
        return Checker(part.passages, self._entailment, self._checker.vocabulary)

    def _take_overview(self, reply: str) -> None:
        topics = [self._topic(index) for index in range(len(self._draft.sections))]
        facts = [point for notes in self._notes.values() for point in notes.facts[:1]]
        self._overview = checked_overview(reply, self._draft, self._checker, topics, facts)

    def _wording(self, pick: Pick) -> Point:
        return self._edits.get(pick) or pick.quote()

    def _notes_on(self, section: int) -> list[Notes]:
        parts = sorted(self._notes, key=lambda part: part.position)
        return [self._notes[part] for part in parts if part.section == section]

    def _topic(self, section: int) -> str:
        return next((notes.topic for notes in self._notes_on(section) if notes.topic), "")

    def _chapter(self, index: int, points: Sequence[Point]) -> Chapter:
        """Its facts that are no key points, or else its gist, a key point or a quotation."""
        chapter = self._draft.sections[index].chapter
        chapter = replace(chapter, title=capitalized(self._topic(index)) or chapter.title)
        notes = self._notes_on(index)
        facts = [fact for own in notes for fact in own.facts]
        fresh = [fact for fact in facts if fact not in points][:_CHAPTER_SENTENCES]
        gists = [own.gist for own in notes if own.gist]
        telling = [gist for gist in gists if not wording.restates(gist.text, [chapter.title])]
        missed = [candidate for own in notes for candidate in own.missed]
        quotes = [candidate.passage.as_point() for candidate in best(missed, 1)]
        sentences = fresh or telling or facts[:1] or quotes or gists
        return chapter if self._draft.words else told(chapter, sentences)
