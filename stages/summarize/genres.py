"""The lists that only some recordings have: a how-to's steps, a meeting's outcomes."""

import re
from collections.abc import Sequence
from dataclasses import replace

from vidgist.stages.core.spelling import capitalized
from vidgist.stages.core.transcript import Transcript
from vidgist.stages.summarize import cues
from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.selection import Candidate, best, count_words, usual_points
from vidgist.stages.summarize.terms import terms

_OPENING_SENTENCES = 15
_ASSENT = re.compile(r"(?:Oh, )?(?:Yeah|Yep|Yes|Exactly|Absolutely|Mh?m-?hm|Uh-huh)[.,!]")


def has_several_speakers(transcript: Transcript) -> bool:
    """By their labels, or else by how often a sentence only assents."""
    kept = transcript.kept
    assents = sum(bool(_ASSENT.match(sentence.text)) for sentence in kept)
    speakers = {sentence.speaker for sentence in kept} - {None}
    return len(speakers) > 1 or (not speakers and assents >= max(5, len(kept) / 20))


def _count_speakers(candidates: Sequence[Candidate]) -> int:
    return len({candidate.passage.speaker for candidate in candidates} - {None})


def is_meeting(candidates: Sequence[Candidate]) -> bool:
    """Without speaker labels, the words alone must show it."""
    passages = [candidate.passage for candidate in candidates]
    business = {found[0].lower() for p in passages for found in cues.MEETING.finditer(p.text)}
    outcomes = sum(_is_decision(passage) or _is_action(passage) for passage in passages)
    signs = sum(bool(cues.MEETING.search(passage.text)) for passage in passages) + outcomes
    per_thousand = 1000 * signs / count_words(candidates)
    if _count_speakers(candidates) > 1:
        return signs >= 2 and per_thousand >= 1 and (bool(business) or per_thousand >= 8)
    return len(business) >= 2 and outcomes >= 2 and per_thousand >= 3


def find_steps(candidates: Sequence[Candidate], title: str | None) -> list[Candidate]:
    """None unless this is a how-to. If some must be left out, those with quantities stay."""
    steps = [c for c in candidates if _is_step(c.passage)]
    opening = [title or "", *(c.passage.text for c in candidates[:_OPENING_SENTENCES])]
    is_announced = any(map(cues.TUTORIAL.search, opening))
    share = sum(c.passage.length for c in steps) / count_words(candidates)
    if len(steps) < (2 if is_announced else 3) or share < (0.1 if is_announced else 0.14):
        return []
    steps += [c for c in candidates if cues.INGREDIENT.search(c.passage.text)]
    weighed = [
        replace(c, score=c.score + bool(cues.QUANTITY.search(c.passage.text)), clear=True)
        for c in steps
    ]
    # "Add the flour" and "Add more flour" are two steps, so only exact repeats go.
    distinct = {candidate.passage.text: candidate for candidate in reversed(weighed)}.values()
    chosen = sorted(distinct, key=lambda c: -c.score)[: round(2.5 * usual_points(candidates))]
    return sorted(chosen, key=lambda candidate: candidate.position)


def find_outcomes(candidates: Sequence[Candidate]) -> tuple[list[Candidate], list[Candidate]]:
    """A meeting's decisions and its action items."""
    most = round(usual_points(candidates))
    decisions = best([c for c in candidates if _is_decision(c.passage)], most)
    actions = best([c for c in candidates if _is_action(c.passage)], most, besides=decisions)
    return decisions, actions


def as_order(step: str) -> str:
    """Drop the lead-in, so that "We're gonna add salt" reads as an order."""
    shown = cues.DEMONSTRATION.search(step)
    if not shown or cues.ORDER.match(step) or terms(step[: shown.start()]):
        return step
    return cues.NEXT_LEAD_IN.sub("", capitalized(shown["verb"]) + step[shown.end() :])


def owner(passage: Passage) -> str | None:
    """The speaker of an action item, if it is theirs to do."""
    return passage.speaker if cues.PROMISE.search(passage.text) else None


def _is_step(passage: Passage) -> bool:
    text = passage.text
    is_worded = cues.ORDER.match(text) or cues.DEMONSTRATION.search(text)
    is_long_enough = len(passage.terms) >= 2 or cues.QUANTITY.search(text)
    return bool(is_worded and is_long_enough) and not text.endswith("?")


def _is_decision(passage: Passage) -> bool:
    text = passage.text
    return bool(cues.DECISION.search(text) and passage.terms) and not cues.UNSETTLED.search(text)


def _is_action(passage: Passage) -> bool:
    text = passage.text
    is_worded = cues.PROMISE.search(text) or cues.ASSIGNMENT.search(text)
    is_void = cues.HOUSEKEEPING.search(text) or cues.DISMISSAL.search(text)
    return bool(is_worded) and len(passage.terms) >= 2 and not is_void
