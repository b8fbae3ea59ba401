"""The overview: what the writer is asked, and what is kept of its reply."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from vidgist.stages.core.transcript import Point
from vidgist.stages.summarize import wording
from vidgist.stages.summarize.draft import Draft
from vidgist.stages.summarize.faithfulness import Checker
from vidgist.stages.summarize.gists import checked_sentences, gist_request
from vidgist.stages.summarize.notes import Notes
from vidgist.stages.summarize.parts import Part
from vidgist.stages.summarize.request import Request
from vidgist.stages.summarize.selection import announcements, best, count_words, excerpt, headline
from vidgist.stages.summarize.terms import terms
from vidgist.stages.summarize.titles import is_noun_phrase

_SENTENCES = 3
_EXCERPT_WORDS = 520
_OPENING_WORDS = 90
"""The start of a recording says who speaks, and on what occasion."""
_OPENING_SENTENCES = 12
_MOST_PARTS = 8
_MAIN_TOPICS = 4
_SENTENCE_WORDS = 20
_MOST_SENTENCES = 5
_SPARE = 1.6
_TASK = (
    "Summarize the whole recording in {} short sentences: first its subject, then its main "
    "points from beginning to end. Do not use a list."
)


def overview_request(draft: Draft, notes: Mapping[Part, Notes]) -> Request:
    """From the notes on the main parts, if there are any and the recording is not short."""
    text = f"Title: {draft.title[:200]}\n\n" if draft.title else ""
    main = [part for part, own in notes.items() if _line(own, 1)][:_MOST_PARTS]
    if (
        sum(bool(notes[part].facts) for part in main) > 1
        and count_words(draft.candidates) > _EXCERPT_WORDS
    ):
        # A meeting opens with small talk.
        opening = headline(draft.candidates[:_OPENING_SENTENCES]) + announcements(draft.candidates)
        if said := list(dict.fromkeys(c.passage.text for c in opening if not draft.is_meeting)):
            text += f"Opening words: {' '.join(said[:2])}\n\n"
        lines = (
            f"- {_line(notes[part], 1 if len(main) > _MOST_PARTS / 2 else 2)}"
            for part in sorted(main, key=lambda part: part.position)
        )
        text += "Notes on the recording:\n" + "\n".join(lines)
    else:
        opening = [c for c in draft.candidates if c.position < _OPENING_WORDS]
        rest = excerpt(draft.candidates[len(opening) :], _EXCERPT_WORDS - count_words(opening))
        read = " ".join(c.passage.in_context for c in (*opening, *rest) if c.passage.terms)
        text += f'Transcript:\n"""\n{read}\n"""'
    count = _sentence_count(draft)
    is_finished = partial(_is_enough, count, draft.words)
    return gist_request(text, _TASK.format(count), draft.subject, count, is_finished)


def _is_enough(count: int, words: int | None, reply: str) -> bool:
    """A few more words than are wanted, since some fail the check."""
    whole = wording.split_sentences(f"{reply}…")
    is_long = words and len(" ".join(whole).split()) > _SPARE * words
    return bool(is_long) or wording.has_sentences(count, reply)


def _line(notes: Notes, facts: int) -> str:
    said = " ".join(fact.text for fact in notes.facts[:facts])
    return ": ".join(filter(None, (notes.topic, said)))


def _sentence_count(draft: Draft) -> int:
    return min(max((draft.words or 0) // _SENTENCE_WORDS + 1, _SENTENCES), _MOST_SENTENCES)


def checked_overview(
    reply: str,
    draft: Draft,
    checker: Checker,
    topics: Sequence[str] = (),
    facts: Sequence[Point] = (),
) -> list[Point]:
    """What the transcript supports of `reply`, made up from the chapters or with quotations.

    `topics` has each chapter's written title as it is spelled inside a sentence, or "".
    """
    found = checked_sentences(reply, checker, draft.several_speakers, is_gist=True)
    del found[_sentence_count(draft) :]
    kept = [point for point in found if point]
    has_subject = bool(kept) and (bool(found[0]) or kept[0].text.startswith("The main "))
    if len(kept) < _SENTENCES and (listed := _list_topics(draft, topics, kept)):
        if has_subject:
            kept.append(replace(listed, text=f"Other topics include {listed.text}."))
        else:
            kept.insert(0, replace(listed, text=f"The main topics are {listed.text}."))
    # A summary of a set length gets its facts later, in time order.
    for fact in () if draft.words else facts:
        if len(kept) < 2 and not wording.restates(fact.text, [point.text for point in kept]):
            kept.append(fact)
    if len(kept) < 2 and not draft.words:
        listed_points = [pick.candidate for pick in draft.lists]
        spare = [c for c in best(draft.candidates, 3, besides=listed_points) if c.clear]
        for candidate in sorted(spare, key=lambda c: -c.score) + draft.overview:
            said = [point.text for point in kept]
            if not kept or (len(kept) < 2 and not wording.restates(candidate.passage.text, said)):
                kept.append(candidate.passage.as_point())
    return kept


def _is_fresh(topic: str, said: Sequence[str]) -> bool:
    own = set(terms(topic))
    return len(own - set(terms(" ".join(said)))) > len(own) / 2


def _list_topics(draft: Draft, topics: Sequence[str], written: Sequence[Point]) -> Point | None:
    """The topics of the main chapters that have not been mentioned, in time order."""
    said = [point.text for point in written]
    weighty = draft.main_sections()[: max(2 * len(draft.sections) // 3, _MAIN_TOPICS)]
    fresh: list[int] = []
    for index in weighty if topics else ():
        earlier = [*said, *(topics[other] for other in fresh)]
        if is_noun_phrase(topics[index]) and _is_fresh(topics[index], earlier):
            fresh.append(index)
    main = sorted(fresh[:_MAIN_TOPICS])
    if len(main) < 2:
        return None
    *others, last = (topics[index] for index in main)
    start, end = draft.sections[main[0]].chapter.start, draft.sections[main[-1]].chapter.end
    mark = ";" if "," in "".join((*others, last)) else ","
    listed = others[0] if len(others) == 1 else f"{mark} ".join(others) + mark
    return Point(f"{listed} and {last}", start, end)
