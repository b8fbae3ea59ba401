"""One chosen passage, edited so that it reads well alone: a step, an outcome or a point."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from vidgist.stages.core.transcript import Point
from vidgist.stages.summarize import cues, wording
from vidgist.stages.summarize.draft import Draft, Kind, Pick
from vidgist.stages.summarize.faithfulness import Checker, Entailment
from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.request import Request
from vidgist.stages.summarize.selection import around
from vidgist.stages.summarize.terms import terms

_MAX_TOKENS = 52
_LONGEST_PLAIN = 26
_WORDS_BEFORE = 35


class _Task(NamedTuple):
    instruction: str
    examples: tuple[tuple[str, str], ...]


_STATEMENT = _Task(
    "Edit the sentence into a short statement that is clear on its own. Keep to its words.",
    (
        (
            "Before: The boiler leaks.\nEdit: I guess we could maybe swap the valve on it.",
            "The valve on the boiler could be swapped.",
        ),
        (
            "Before: When do we open the shop?\nEdit: Let's go with July, then.",
            "The plan is to open the shop in July.",
        ),
    ),
)
_ORDER = _Task(
    "Edit the sentence into a short order that is clear on its own. Keep its numbers and dates.",
    (
        (
            "Before: Here's the plank.\nEdit: What we're gonna do is sand it for like two minutes.",
            "Sand the plank for two minutes.",
        ),
        (
            "Before: The lease is ready.\nEdit: I think I can send that to the bank by Monday.",
            "Send the lease to the bank by Monday.",
        ),
    ),
)


def needs_edit(pick: Pick) -> bool:
    quote = pick.quote().text
    if pick.candidate.passage.length > _LONGEST_PLAIN or not wording.stands_alone(quote):
        return True
    if pick.kind is Kind.STEP:
        names_its_object = len(terms(cues.QUANTITY.sub("", quote))) >= 2
        return not (names_its_object and cues.ORDER.match(quote))
    # As an order, "[Person 2] will send it" would lose its owner.
    return pick.kind is not Kind.ACTION or bool(cues.REQUEST.search(quote))


def edit_request(draft: Draft, pick: Pick) -> Request:
    *before, said = _read(draft, pick)
    context = " ".join(passage.in_context for passage in before)
    task = _ORDER if pick.kind in (Kind.STEP, Kind.ACTION) else _STATEMENT
    return Request(
        task.instruction,
        f"Before: {context}\nEdit: {said.text}",
        _verb(pick) if pick.kind is Kind.STEP else "",
        _MAX_TOKENS,
        partial(wording.has_sentences, 1),
        examples=task.examples,
        avoided_words=wording.avoided_words(f"{context} {said.text}"),
        favoured_words=wording.own_words(f"{context} {said.text}"),
    )


def checked_edit(reply: str, draft: Draft, pick: Pick, entailment: Entailment | None) -> Point:
    """The edit, or the speaker's own words if it fails."""
    checker, said = Checker(_read(draft, pick), entailment), pick.candidate.passage
    first = next(iter(wording.split_sentences(reply)), "")
    sentence = wording.tidy(first, draft.several_speakers, checker.vocabulary)
    edit = checker.check(sentence) if sentence and wording.stands_alone(sentence) else None
    if not edit or _loses_content(edit.text, said):
        return pick.quote()
    return Point(pick.with_owner(edit.text), said.start, said.end)


def _loses_content(edit: str, said: Passage) -> bool:
    """A step is of no use without its quantities, nor is a note about the sentence before."""
    lost = len(cues.QUANTITY.findall(edit)) < len(cues.QUANTITY.findall(said.text))
    return lost or len(set(said.terms).intersection(terms(edit))) < len(set(said.terms)) / 3


def _verb(pick: Pick) -> str:
    """The word with which a step's order starts."""
    step = pick.quote().text
    if cues.ORDER.match(step):
        return step.split()[0]
    shown = cues.DEMONSTRATION.search(step)
    return shown["verb"].capitalize() if shown else "Use"


def _read(draft: Draft, pick: Pick) -> Sequence[Passage]:
    near = around(draft.candidates, pick.candidate, _WORDS_BEFORE, 0)
    return [c.passage for c in near[:-1] if c.passage.terms] + [pick.candidate.passage]
