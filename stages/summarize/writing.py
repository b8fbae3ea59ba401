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
from vidgist.stages.summarize.selection import count_words
from vidgist.stages.summarize.titles import checked_title, title_request

_MAIN_TOPICS = 5


def write(drafts: Sequence[Draft], model: str, device: str) -> list[Summary]:
    chat, judge = Chat(model, device), Judge(device)
    untitled = [section for draft in drafts for section in draft.sections if section.keyphrases]
    titles = iter(chat.reply([title_request(section) for section in untitled], "Naming chapters"))
    drafts = [_with_titles(draft, titles) for draft in drafts]
    replies = chat.reply([overview_request(draft) for draft in drafts], "Writing the summary")
    summaries = []
    for draft, reply in zip(drafts, replies, strict=True):
        checker = Checker([candidate.passage for candidate in draft.candidates], judge.entailment)
        summaries.append(draft.summary(checked_overview(reply, draft, checker, _topics(draft))))
    return summaries


def _with_titles(draft: Draft, replies: Iterator[str]) -> Draft:
    """A chapter keeps its key phrases as a title if the written one fails or is taken."""
    sections: list[Section] = []
    for section in draft.sections:
        topic = checked_title(next(replies), section) if section.keyphrases else None
        if topic and all(topic != earlier.topic for earlier in sections):
            chapter = replace(section.chapter, title=capitalized(topic))
            section = replace(section, chapter=chapter, topic=topic)
        sections.append(section)
    return replace(draft, sections=sections)


def _topics(draft: Draft) -> list[str]:
    """What the longest chapters are about, in time order."""
    named = [section for section in draft.sections if section.topic]
    longest = sorted(named, key=lambda section: -count_words(section.candidates))[:_MAIN_TOPICS]
    return [section.topic for section in named if section in longest]
