"""A writer's notes on one part of a recording: a title and a few facts."""

import re
from dataclasses import dataclass, field
from functools import partial

from vidgist.stages.core.transcript import Point
from vidgist.stages.summarize import clauses, cues, wording
from vidgist.stages.summarize.clarity import is_statement
from vidgist.stages.summarize.draft import Draft
from vidgist.stages.summarize.faithfulness import Checker
from vidgist.stages.summarize.gists import checked_sentences, gist_request
from vidgist.stages.summarize.parts import Part
from vidgist.stages.summarize.request import Request
from vidgist.stages.summarize.selection import Candidate
from vidgist.stages.summarize.terms import terms

_INSTRUCTION = "You take accurate notes on transcripts, using only what they say."
_TASK = (
    "Give a title of at most six words, then the {} most important facts, each as one short, "
    "specific sentence that is clear on its own. Add nothing. Use this form:\nTitle: ...\n{}"
)
_GIST_TASK = "Summarize this in one short sentence."
_GIST_WORDS = 130
_THIN_WORDS = 100
"""Asked for a third fact about so little, a model makes one up."""
_TOKENS_A_LINE = 30
_LEAST_TERMS = 4
_ITEM = re.compile(r"^\s*(?:(?:Fact )?\d[.):]|[-*•]) +(.*)", re.MULTILINE)


@dataclass(slots=True)
class Notes:
    topic: str = ""
    """As it is spelled inside a sentence."""
    facts: list[Point] = field(default_factory=list)
    """The most important first. One may lean on the one before, or be quoted."""
    gist: Point | None = None
    """Only for a chapter that has too few facts."""
    missed: list[Candidate] = field(default_factory=list)
    """The passages behind the facts that failed."""


def notes_request(part: Part) -> Request:
    said = part.excerpt()
    count, name = (2, "two") if len(said.split()) < _THIN_WORDS else (3, "three")
    form = "\n".join(f"{number}. ..." for number in range(1, count + 1))
    return Request(
        _INSTRUCTION,
        f'Transcript:\n"""\n{said}\n"""\n\n{_TASK.format(name, form)}',
        "Title:",
        _TOKENS_A_LINE * count + _TOKENS_A_LINE // 2,
        lambda reply: "\n" in reply.partition(f"\n{count}.")[2],
        avoided_words=wording.avoided_words(said),
        favoured_words=wording.own_words(f"{said} {form}"),
        is_terse=True,
    )


def chapter_request(draft: Draft, part: Part, notes: Notes) -> Request:
    title = f"Title: {notes.topic}\n" if notes.topic else ""
    text = f'{title}Transcript:\n"""\n{part.excerpt(_GIST_WORDS)}\n"""'
    return gist_request(text, _GIST_TASK, draft.subject, 1, partial(wording.has_sentences, 1))


def checked_gist(reply: str, draft: Draft, checker: Checker) -> Point | None:
    """What it claims beyond its topic must pass as a fact, since it sums up only one place."""
    checked = checked_sentences(reply, checker, draft.several_speakers)
    return next(iter(checked), None)


def checked_notes(reply: str, draft: Draft, part: Part, checker: Checker) -> Notes:
    notes, follows_on = Notes(), False
    for item in _ITEM.findall(reply):
        item = re.sub(r"(?<=[\w)\]])\s*$", ".", item)
        first = next(iter(wording.split_sentences(clauses.without_comment(item))), "")
        sentence = wording.tidy(first, draft.several_speakers, checker.vocabulary)
        is_chatter = wording.only_announces(sentence) or cues.ADVERT.search(sentence)
        if is_chatter or wording.restates(sentence, (fact.text for fact in notes.facts)):
            follows_on = False
            continue
        is_clear = follows_on or not wording.leans_back(sentence)
        fact = checker.check(sentence) if is_clear and wording.reads_well(sentence) else None
        follows_on = fact is not None and len(set(terms(fact.text))) >= _LEAST_TERMS
        if fact and follows_on:
            notes.facts.append(fact)
        else:
            _replace(sentence, notes, part, checker)
    return notes


def _replace(failed: str, notes: Notes, part: Part, checker: Checker) -> None:
    """The speaker's own words take a fact's place if they say most of it, and say it well."""
    nearest = checker.nearest(failed)
    for candidate in part.candidates:
        if candidate.passage is nearest and candidate.clear:
            notes.missed.append(candidate)
            quote = candidate.passage.as_point()
            is_new = not wording.restates(quote.text, (fact.text for fact in notes.facts))
            if is_new and checker.source(failed) and is_statement(candidate.passage):
                notes.facts.append(quote)
