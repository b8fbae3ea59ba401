"""What a chat model is asked about one chosen passage, and how much it gets to read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from vidgist.stages.summarize import clauses, cues, wording
from vidgist.stages.summarize.draft import Draft, Kind, Pick
from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.request import Request
from vidgist.stages.summarize.selection import Candidate, around, best, headline, in_context

_MAX_TOKENS = 52
_FINISHED = partial(wording.has_sentences, 1)

Task = Callable[[Draft, Pick], tuple[Request, list[Passage]]]
"""Gives the request, and the passages against which its reply is checked."""


@dataclass(frozen=True, slots=True)
class _Stretch:
    """A small model joins facts wrongly if they come from different places, so it reads one."""

    instruction: str
    examples: tuple[tuple[str, str], ...]
    before: int
    after: int = 0
    """How many words around the chosen passage are read."""
    edits: bool = False
    """Whether the chosen passage is to be reworded, with the rest as its context."""
    opening: str = ""

    def __call__(self, draft: Draft, pick: Pick) -> tuple[Request, list[Passage]]:
        passages = _read(draft.candidates, pick.candidate, self.before, self.after)
        text = _as_said(passages)
        # Only an edit is held to the speaker's words. Elsewhere a new word betrays an invention.
        favoured = wording.own_words(text) if self.edits else ()
        if self.edits:
            text = f"Before: {_as_said(passages[:-1])}\nEdit: {passages[-1].text}"
        request = Request(
            self.instruction,
            text,
            _verb(pick) if pick.kind is Kind.STEP else self.opening,
            _MAX_TOKENS,
            _FINISHED,
            examples=self.examples,
            avoided_words=wording.avoided_words(text),
            favoured_words=favoured,
        )
        return request, passages


_FACT = _Stretch(
    "State the main point of the text in one clear sentence that stands on its own. Use only what "
    "it says.",
    (
        (
            "The thing with the old boiler, we had it serviced and it's still leaking. I guess we "
            "could maybe just swap the valve.",
            "The old boiler still leaks after its service, and swapping the valve may help.",
        ),
        (
            "I used to open the hive like every day. You don't want to do that. Every time, the "
            "bees lose heat and it sets them back.",
            "Opening a hive too often sets the bees back, because they lose heat each time.",
        ),
    ),
    before=30,
    after=30,
)
_PLAN = _Stretch(
    "State in one short sentence what is decided or planned at the end of the text.",
    (
        (
            "When do we open the shop? June's too soon. Let's go with July, then.",
            "The plan is to open the shop in July.",
        ),
    ),
    before=45,
    opening="The plan is",
)
_EDIT = _Stretch(
    "Edit the sentence into a short statement that is clear on its own. Keep to its words.",
    (
        (
            "Before: The boiler leaks.\nEdit: I guess we could maybe swap the valve on it.",
            "The valve on the boiler could be swapped.",
        ),
        (
            "Before: That was in Leeds.\nEdit: I ran the night shift there for like six years.",
            "The speaker ran the night shift in Leeds for six years.",
        ),
    ),
    before=25,
    edits=True,
)
_ORDER = _Stretch(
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
    before=25,
    edits=True,
)


def _gist(draft: Draft, pick: Pick) -> tuple[Request, list[Passage]]:
    """What a chapter is about, from its best stretches. Such a sentence claims little."""
    section = draft.section_of(pick)
    chosen = best(in_context(section.candidates), 3, apart=50)
    stretches = [_read(section.candidates, focus, 18, 18) for focus in chosen]
    read = {passage for stretch in stretches for passage in stretch}
    named = [[c.passage] for c in headline(section.candidates) if c.passage not in read]
    text = "\n".join(map(_as_said, named + stretches))
    hint = ", ".join(section.keyphrases) or section.chapter.title[:100]
    request = Request(
        "Say in one short sentence what the transcript is about.",
        f"{text}\n\nKeywords: {hint}",
        draft.subject,
        _MAX_TOKENS,
        lambda reply: _FINISHED(reply) or clauses.main_clause(reply) != reply,
        wording.reporting_verbs(draft.subject),
        avoided_words=wording.avoided_words(text),
    )
    return request, [candidate.passage for candidate in section.candidates]


def attempts(pick: Pick) -> tuple[Task, ...]:
    """The second is tried if the first fails the check."""
    if pick.kind is Kind.DECISION:
        # "Let's go with Wednesday" says what was chosen, but not for what.
        return (_PLAN, _EDIT) if len(pick.candidate.passage.terms) < 4 else (_EDIT,)
    if pick.kind is Kind.GIST:
        return _gist, _FACT
    return (_FACT, _EDIT) if pick.kind is Kind.POINT else (_ORDER,)


def _verb(pick: Pick) -> str:
    """The word with which a step's order starts."""
    step = pick.quote().text
    if cues.ORDER.match(step):
        return step.split()[0]
    shown = cues.DEMONSTRATION.search(step)
    return shown["verb"].capitalize() if shown else "Use"


def _read(
    candidates: Sequence[Candidate], focus: Candidate, before: int, after: int
) -> list[Passage]:
    near = around(candidates, focus, before, after)
    return [c.passage for c in near if len(c.passage.terms) > 1 or c.position == focus.position]


def _as_said(passages: Sequence[Passage]) -> str:
    return " ".join(passage.in_context for passage in passages)
