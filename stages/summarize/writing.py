"""Summaries by a chat model: first the notes and the chapters' titles, then an overview of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from vidgist.stages.core.transcript import Summary
from vidgist.stages.summarize.chapters import Section, capitalized
from vidgist.stages.summarize.clauses import names_topics
from vidgist.stages.summarize.draft import Draft, Kind, Pick
from vidgist.stages.summarize.faithfulness import Checker, Entailment
from vidgist.stages.summarize.notes import Notes, write_notes
from vidgist.stages.summarize.overview import checked_overview, overview_request
from vidgist.stages.summarize.request import Writer
from vidgist.stages.summarize.titles import checked_title, title_from_gist, title_request


def write(drafts: Sequence[Draft], writer: Writer, entailment: Entailment | None) -> list[Summary]:
    checkers = [Checker(draft.passages, entailment) for draft in drafts]
    notes: list[Notes] = [{} for _ in drafts]
    write_notes(drafts, [draft.picks for draft in drafts], notes, writer, entailment)
    requests = [
        title_request(section, _written_about(section, draft, written))
        for draft, written in zip(drafts, notes, strict=True)
        for section in draft.sections
        if section.keyphrases
    ]
    titles = iter(writer.reply(requests, "Naming chapters"))
    topics = [_topics(*each, titles) for each in zip(drafts, notes, checkers, strict=True)]
    chapters = [
        [
            replace(section.chapter, title=capitalized(topic) or section.chapter.title)
            for section, topic in zip(draft.sections, written, strict=True)
        ]
        for draft, written in zip(drafts, topics, strict=True)
    ]
    requests = [
        overview_request(draft, [chapter.title for chapter in titled], written)
        for draft, titled, written in zip(drafts, chapters, notes, strict=True)
    ]
    replies = writer.reply(requests, "Writing the overview")
    overviews = list(map(checked_overview, replies, drafts, checkers, topics, notes))

    def summaries() -> list[Summary]:
        return [d.summary(overviews[i], notes[i].get, chapters[i]) for i, d in enumerate(drafts)]

    def needed() -> list[list[Pick]]:
        return list(map(Draft.still_needed, drafts, (each.text for each in summaries()), notes))

    write_notes(drafts, needed(), notes, writer, entailment)
    for written, picks in zip(notes, needed(), strict=True):
        written.update((pick, pick.quote()) for pick in picks)
    return summaries()


def _written_about(section: Section, draft: Draft, notes: Notes) -> list[str]:
    """The chapter's gist and facts. Facts alone would not show its topic."""
    picks = [pick for pick in notes if draft.section_of(pick) is section]
    gists = [notes[pick].text for pick in picks if pick.kind is Kind.GIST]
    facts = [notes[pick].text for pick in picks if pick.kind is Kind.POINT]
    return gists + facts[:1] if any(map(names_topics, gists)) else []


def _topics(draft: Draft, notes: Notes, checker: Checker, replies: Iterator[str]) -> list[str]:
    """Each chapter's written title; "" if it has its own, or the written one fails or is taken."""
    topics: list[str] = []
    for section in draft.sections:
        topic = section.keyphrases and checked_title(next(replies), section, checker)
        if section.keyphrases and not topic and (said := _written_about(section, draft, notes)):
            topic = title_from_gist(said[0], section)
        topics.append(topic if topic and topic not in topics else "")
    return topics
