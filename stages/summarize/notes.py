"""One written sentence for each chosen passage: a point, a step, an outcome or a chapter's gist."""

from collections.abc import Sequence

from vidgist.stages.core.transcript import Point
from vidgist.stages.summarize import clauses, cues, wording
from vidgist.stages.summarize.clarity import clarity
from vidgist.stages.summarize.draft import Draft, Kind, Pick
from vidgist.stages.summarize.faithfulness import Checker, Entailment
from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.request import Writer
from vidgist.stages.summarize.tasks import attempts
from vidgist.stages.summarize.terms import terms

Notes = dict[Pick, Point]

_LONGEST_PLAIN = 26
_LEAST_TERMS = 5
_POLISHED = 0.7
_ROUNDS = ("Writing the key points", "Rewriting what failed the check")


def write_notes(
    drafts: Sequence[Draft],
    picks: Sequence[Sequence[Pick]],
    notes: Sequence[Notes],
    writer: Writer,
    entailment: Entailment | None,
) -> None:
    """Add to each draft's `notes` what passes the check, or else the speaker's words if they do."""
    for attempt, label in enumerate(_ROUNDS):
        jobs = [
            (draft, written, pick, *task(draft, pick))
            for draft, wanted, written in zip(drafts, picks, notes, strict=True)
            for pick in dict.fromkeys(wanted)
            if pick not in written and not _needs_no_edit(draft, pick, attempt)
            for task in attempts(pick)[attempt : attempt + 1]
        ]
        replies = writer.reply([request for *_, request, _ in jobs], label)
        for (draft, written, pick, _, passages), reply in zip(jobs, replies, strict=True):
            note = _checked(reply, draft, pick, passages, entailment)
            if note and not _repeats(note, pick, written):
                written[pick] = note
    for draft, wanted, written in zip(drafts, picks, notes, strict=True):
        _add_quotes(draft, wanted, written)


def _needs_no_edit(draft: Draft, pick: Pick, attempt: int) -> bool:
    passage, quote = pick.candidate.passage, pick.quote().text
    if passage.length > _LONGEST_PLAIN or not wording.stands_alone(quote):
        return False
    if pick.kind is Kind.STEP:
        names_its_object = len(terms(cues.QUANTITY.sub("", quote))) >= 2
        return names_its_object and bool(cues.ORDER.match(quote))
    if pick.kind is Kind.ACTION:
        # As an order, "[Person 2] will send it" would lose its owner.
        return not cues.REQUEST.search(quote)
    return attempt > 0 and pick.kind is Kind.POINT and _reads_as_written(draft, pick)


def _reads_as_written(draft: Draft, pick: Pick) -> bool:
    """A turn in a conversation seldom does."""
    passage = pick.candidate.passage
    is_polished = clarity(passage) >= _POLISHED and not draft.several_speakers
    return is_polished and wording.stands_alone(passage.text)


def _checked(
    reply: str, draft: Draft, pick: Pick, passages: Sequence[Passage], entailment: Entailment | None
) -> Point | None:
    checker = Checker(passages, entailment)
    reply = clauses.main_clause(reply) if pick.kind is Kind.GIST else reply
    first = next(iter(wording.split_sentences(reply)), "")
    sentence = wording.tidy(first, draft.several_speakers, checker.vocabulary)
    note = checker.check(sentence) if sentence and wording.stands_alone(sentence) else None
    if not note:
        return None
    if pick.kind in (Kind.POINT, Kind.GIST):
        return note if len(set(terms(note.text))) >= _LEAST_TERMS else None
    said = pick.candidate.passage
    # A step is of no use without its quantities, nor is a note about the sentence before.
    lost = len(cues.QUANTITY.findall(note.text)) < len(cues.QUANTITY.findall(said.text))
    if lost or len(set(said.terms).intersection(terms(note.text))) < len(set(said.terms)) / 3:
        return None
    return Point(pick.with_owner(note.text), said.start, said.end)


def _repeats(note: Point, pick: Pick, written: Notes) -> bool:
    if pick.kind is not Kind.POINT:
        return False
    return any(wording.restates(note.text, [other.text]) for other in written.values())


def _add_quotes(draft: Draft, wanted: Sequence[Pick], written: Notes) -> None:
    """A point that would not be understood alone is left out, unless that leaves too few."""
    for pick in wanted:
        quote = pick.quote()
        is_good = pick.kind is Kind.POINT and _reads_as_written(draft, pick)
        is_needed = pick.kind not in (Kind.POINT, Kind.GIST)
        if pick not in written and (is_needed or (is_good and not _repeats(quote, pick, written))):
            written[pick] = quote
    points = [pick for pick in draft.lists if pick.kind is Kind.POINT]
    groups = [(points, draft.least_points), *((picks, 1) for picks in draft.by_section)]
    for picks, least in groups:
        missing = sorted((p for p in picks if p not in written), key=lambda p: -p.candidate.score)
        for pick in missing[: max(least - len(picks) + len(missing), 0)]:
            written[pick] = pick.quote()
