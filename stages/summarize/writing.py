"""Summaries by a chat model: first the chapters' titles, then an overview over them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from vidgist.stages.core.transcript import Summary
from vidgist.stages.summarize.chapters import Section, capitalized
from vidgist.stages.summarize.chat import Chat
from vidgist.stages.summarize.draft import Draft
from vidgist.stages.summarize.faithfulness import Checker
from vidgist.stages.summarize.judge import Judge
from vidgist.stages.summarize.overview import checked_overview, overview_request
from vidgist.stages.summarize.titles import checked_title, title_request


def write(drafts: Sequence[Draft], model: str, device: str) -> list[Summary]:
    chat, judge = Chat(model, device), Judge(device)
    untitled = [section for draft in drafts for section in draft.sections if section.keyphrases]
    titles = iter(chat.reply([title_request(section) for section in untitled], "Naming chapters"))
    checkers = [
        Checker([c.passage for c in draft.candidates], judge.entailment) for draft in drafts
    ]
    drafts = [_with_titles(*pair, titles) for pair in zip(drafts, checkers, strict=True)]
    replies = chat.reply([overview_request(draft) for draft in drafts], "Writing the summary")
    return [
        draft.summary(checked_overview(reply, draft, checker))
        for draft, checker, reply in zip(drafts, checkers, replies, strict=True)
    ]


def _with_titles(draft: Draft, checker: Checker, replies: Iterator[str]) -> Draft:
    """A chapter keeps its key phrases as a title if the written one fails or is taken."""
    sections: list[Section] = []
    for section in draft.sections:
        reply = next(replies) if section.keyphrases else ""
        topic = checked_title(reply, section, checker.vocabulary)
        if topic and all(topic != earlier.topic for earlier in sections):
            chapter = replace(section.chapter, title=capitalized(topic))
            section = replace(section, chapter=chapter, topic=topic)
        sections.append(section)
    return replace(draft, sections=sections)
