"""Summaries by a chat model: first the notes and the chapters' titles, then an overview of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from vidgist.stages.core.transcript import Summary
from vidgist.stages.summarize.chapters import capitalized
from vidgist.stages.summarize.draft import Draft
from vidgist.stages.summarize.faithfulness import Checker, Entailment
from vidgist.stages.summarize.notes import write_notes
from vidgist.stages.summarize.overview import checked_overview, overview_request
from vidgist.stages.summarize.request import Writer
from vidgist.stages.summarize.titles import checked_title, title_request


def write(drafts: Sequence[Draft], writer: Writer, entailment: Entailment | None) -> list[Summary]:
    checkers = [Checker(draft.passages, entailment) for draft in drafts]
    notes = write_notes(drafts, writer, entailment)
    untitled = [section for draft in drafts for section in draft.sections if section.keyphrases]
    titles = iter(writer.reply([title_request(section) for section in untitled], "Naming chapters"))
    topics = [_topics(*pair, titles) for pair in zip(drafts, checkers, strict=True)]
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
    return [
        draft.summary(
            checked_overview(replies[i], draft, checkers[i], topics[i]), notes[i].get, chapters[i]
        )
        for i, draft in enumerate(drafts)
    ]


def _topics(draft: Draft, checker: Checker, replies: Iterator[str]) -> list[str]:
    """Each chapter's written title; "" if it has its own, or the written one fails or is taken."""
    topics: list[str] = []
    for section in draft.sections:
        topic = section.keyphrases and checked_title(next(replies), section, checker.vocabulary)
        topics.append(topic if topic and topic not in topics else "")
    return topics
