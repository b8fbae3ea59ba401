"""A writer's notes on one part of a recording: a title and a few facts."""

import re
from dataclasses import dataclass, field

from vidgist.stages.core.transcript import Point
from vidgist.stages.summarize import clauses, cues, wording
from vidgist.stages.summarize.draft import Draft
from vidgist.stages.summarize.faithfulness import Checker
from vidgist.stages.summarize.parts import Part
from vidgist.stages.summarize.request import Request
from vidgist.stages.summarize.selection import Candidate
from vidgist.stages.summarize.terms import terms

_INSTRUCTION = "You take accurate notes on transcripts, using only what they say."
_TASK = (
    "Give a title of at most six words, then the {} most important facts, each as one short, "
    "specific sentence that is clear on its own. Add nothing. Use this form:\nTitle: ...\n{}"
)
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
    """The most important first. One may lean on the one before."""
    missed: list[Candidate] = field(default_factory=list)
    """The passages behind the facts that failed."""


def notes_request(part: Part) -> Request:
    said = part.excerpt()
    count, name = (2, "two") if len(said.split()) < _THIN_WORDS else (3, "three")
    form = "\n".join(f"{number}. ..." for number in range(1, count + 1))
    task = _TASK.format(name, form)
    return Request(
        _INSTRUCTION,
        f'Transcript:\n"""\n{said}\n"""\n\n{task}',
        "Title:",
        _TOKENS_A_LINE * count + _TOKENS_A_LINE // 2,
        lambda reply: "\n" in reply.partition(f"\n{count}.")[2],
        avoided_words=wording.avoided_words(said),
        favoured_words=wording.own_words(f"{said} {form}"),
        is_terse=True,
    )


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
            nearest = checker.nearest(sentence)
            notes.missed += [c for c in part.candidates if c.passage is nearest and c.clear]
    return notes
