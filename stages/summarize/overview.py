"""The overview: what the writer is asked, and what is kept of its reply."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from vidgist.stages.core.transcript import Point
from vidgist.stages.summarize import wording
from vidgist.stages.summarize.clauses import names_topics
from vidgist.stages.summarize.cues import ADVERT
from vidgist.stages.summarize.draft import Draft
from vidgist.stages.summarize.faithfulness import Checker
from vidgist.stages.summarize.notes import Notes
from vidgist.stages.summarize.parts import Part
from vidgist.stages.summarize.request import Request
from vidgist.stages.summarize.selection import announcements, best, count_words, excerpt, headline
from vidgist.stages.summarize.terms import terms

_SENTENCES = 3
_EXCERPT_WORDS = 520
_OPENING_WORDS = 90
"""The start of a recording says who speaks, and on what occasion."""
_OPENING_SENTENCES = 12
_MOST_PARTS = 8
_MAIN_TOPICS = 4
_SENTENCE_WORDS = 20
_MOST_SENTENCES = 5
_SPARE = 1.4
_INSTRUCTION = "You summarize transcripts accurately, using only what they say."
_REPORTING = "speakers discuss discusses explain explains describe describes including"
_TASK = (
    "Summarize the whole recording in {} short sentences: first its subject, then its main "
    "points from beginning to end. Do not use a list."
)


def overview_request(draft: Draft, notes: Mapping[Part, Notes]) -> Request:
    """From the notes on the main parts, if there are any and the recording is not short."""
    text = f"Title: {draft.title[:200]}\n\n" if draft.title else ""
    main = [part for part, own in notes.items() if own.facts][:_MOST_PARTS]
    if len(main) > 1 and count_words(draft.candidates) > _EXCERPT_WORDS:
        # A meeting opens with small talk.
        opening = headline(draft.candidates[:_OPENING_SENTENCES]) + announcements(draft.candidates)
        if said := list(dict.fromkeys(c.passage.text for c in opening if not draft.is_meeting)):
            text += f"Opening words: {' '.join(said[:2])}\n\n"
        lines = (
            _line(notes[part], 1 if len(main) > _MOST_PARTS / 2 else 2)
            for part in sorted(main, key=lambda part: part.position)
        )
        text += "Notes on the recording:\n" + "\n".join(lines)
    else:
        opening = [c for c in draft.candidates if c.position < _OPENING_WORDS]
        rest = excerpt(draft.candidates[len(opening) :], _EXCERPT_WORDS - count_words(opening))
        read = " ".join(c.passage.in_context for c in (*opening, *rest) if c.passage.terms)
        text += f'Transcript:\n"""\n{read}\n"""'
    count = _sentence_count(draft)
    return Request(
        _INSTRUCTION,
        f"{text}\n\n{_TASK.format(count)}",
        draft.subject,
        40 * count,
        partial(_is_enough, count, draft.words),
        wording.reporting_verbs(draft.subject),
        avoided_words=wording.avoided_words(text),
        favoured_words=wording.own_words(f"{text} {_REPORTING}"),
    )


def _is_enough(count: int, words: int | None, reply: str) -> bool:
    """A few more words than are wanted, since some fail the check."""
    whole = wording.split_sentences(f"{reply}…")
    is_long = words and len(" ".join(whole).split()) > _SPARE * words
    return bool(is_long) or wording.has_sentences(count, reply)


def _line(notes: Notes, facts: int) -> str:
    said = " ".join(fact.text for fact in notes.facts[:facts])
    return f"- {notes.topic}: {said}" if notes.topic else f"- {said}"


def _sentence_count(draft: Draft) -> int:
    return min(max((draft.words or 0) // _SENTENCE_WORDS + 1, _SENTENCES), _MOST_SENTENCES)


def checked_sentences(reply: str, checker: Checker, several_speakers: bool) -> list[Point | None]:
    """Each sentence of `reply` as far as it is supported, or None in its place."""
    found: list[Point | None] = []
    for written in wording.split_sentences(wording.unformatted(reply)):
        sentence = wording.tidy(written, several_speakers, checker.vocabulary)
        if not any(found) or found[-1] is None:
            subject = "The speakers" if several_speakers else "The speaker"
            sentence = _with_subject(sentence, subject)
        is_usable = (
            wording.reads_well(sentence)
            and not ADVERT.search(sentence)
            and not wording.restates(sentence, (point.text for point in found if point))
            and not (wording.leans_back(sentence) and not (found and found[-1]))
        )
        found.append(checker.check(sentence) if is_usable else None)
    return found


def _with_subject(sentence: str, subject: str) -> str:
    """After a dropped sentence, "They also discuss" needs to say who does."""
    sentence = re.sub(r"^(The (?:speakers?|group)) (?:also|then) ", r"\1 ", sentence)
    match = re.match(
        r"They (?:also |then )?(discuss|explain|describe|mention|show|cover)\b", sentence
    )
    if not match:
        return sentence
    return f"{subject} {wording.conjugated(subject, match[1])}{sentence[match.end() :]}"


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
    found = checked_sentences(reply, checker, draft.several_speakers)[: _sentence_count(draft)]
    kept = [point for point in found if point]
    has_subject = bool(found and found[0])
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
    return kept[:1] + [_as_they(point, before, draft.subject) for before, point in pairwise(kept)]


def _as_they(point: Point, before: Point, subject: str) -> Point:
    """Two sentences in a row need not both start with "The speaker"."""
    match = re.match(rf"{subject} (also )?(\w+?)((?<=ss)es|(?<!s)s)? ", point.text)
    has_one_verb = names_topics(point.text) and not re.search(r"\b(and|then) [a-z]+s ", point.text)
    if not match or not has_one_verb or not before.text.startswith(subject):
        return point
    return replace(point, text=f"They {match[1] or ''}{match[2]} {point.text[match.end() :]}")


def _is_fresh(topic: str, said: Sequence[str]) -> bool:
    own = set(terms(topic))
    return len(own - set(terms(" ".join(said)))) > len(own) / 2


def _list_topics(draft: Draft, topics: Sequence[str], written: Sequence[Point]) -> Point | None:
    """The topics of the main chapters that have not been mentioned, in time order."""
    said = [point.text for point in written]
    weighty = draft.main_sections()[: max(2 * len(draft.sections) // 3, _MAIN_TOPICS)]
    fresh = [i for i in weighty if topics and _is_fresh(topics[i], said)]
    main = sorted(fresh[:_MAIN_TOPICS])
    if len(main) < 2:
        return None
    *others, last = (topics[index] for index in main)
    start, end = draft.sections[main[0]].chapter.start, draft.sections[main[-1]].chapter.end
    mark = ";" if "," in "".join((*others, last)) else ","
    listed = others[0] if len(others) == 1 else f"{mark} ".join(others) + mark
    return Point(f"{listed} and {last}", start, end)
