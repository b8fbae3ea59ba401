"""The overview: what the writer is asked, and what is kept of its reply."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from vidgist.stages.core.transcript import Point
from vidgist.stages.summarize import wording
from vidgist.stages.summarize.chapters import LONG_RECORDING
from vidgist.stages.summarize.clauses import names_topics
from vidgist.stages.summarize.draft import Draft, Kind, Pick
from vidgist.stages.summarize.faithfulness import Checker
from vidgist.stages.summarize.keyphrases import keyphrases
from vidgist.stages.summarize.request import Request
from vidgist.stages.summarize.selection import announcements, best, count_words, excerpt, headline

_SENTENCES = 3
_EXCERPT_WORDS = 520
_OPENING_WORDS = 90
"""The start of a recording says who speaks, and on what occasion."""
_OPENING_SENTENCES = 12
_MOST_TOPICS = 10
_MOST_GISTS = 6
_MAIN_TOPICS = 4
_KEYPHRASES = 4
_INSTRUCTION = "You summarize transcripts accurately, using only what they say."
_TASK = (
    "Summarize the whole transcript in three short sentences: first its subject, then its main "
    "points from beginning to end. Do not use a list."
)


def overview_request(draft: Draft, titles: Sequence[str], gists: Mapping[Pick, Point]) -> Request:
    """A recording with chapters is written up from the main ones, a shorter one from an excerpt."""
    text = f"Title: {draft.title[:200]}\n\n" if draft.title else ""
    if draft.sections and count_words(draft.candidates) >= LONG_RECORDING:
        main = [draft.sections[index] for index in draft.main_sections()[:_MOST_GISTS]]
        picks = [p for p in gists if p.kind is Kind.GIST and draft.section_of(p) in main]
        opening = headline(draft.candidates[:_OPENING_SENTENCES]) + announcements(draft.candidates)
        said = list(dict.fromkeys(c.passage.text for c in opening))[:2]
        said += [gists[pick].text for pick in sorted(picks, key=lambda p: p.candidate.position)]
    else:
        opening = [c for c in draft.candidates if c.position < _OPENING_WORDS]
        rest = excerpt(draft.candidates[len(opening) :], _EXCERPT_WORDS - count_words(opening))
        said = [c.passage.in_context for c in (*opening, *rest) if c.passage.terms]
    text += f'Transcript:\n"""\n{" ".join(said)}\n"""\n\n'
    if titles:
        main_titles = (titles[i][:100] for i in sorted(draft.main_sections()[:_MOST_TOPICS]))
        text += f"Topics: {'; '.join(main_titles)}\n\n"
        text += f"Most talked about: {', '.join(keyphrases([draft.passages], _KEYPHRASES)[0])}\n\n"
    return Request(
        _INSTRUCTION,
        text + _TASK,
        draft.subject,
        120,
        partial(wording.has_sentences, _SENTENCES),
        wording.reporting_verbs(draft.subject),
        avoided_words=wording.avoided_words(" ".join(said)),
    )


def checked_sentences(reply: str, checker: Checker, several_speakers: bool) -> list[Point | None]:
    """Each sentence of `reply` as far as it is supported, or None in its place."""
    found: list[Point | None] = []
    for written in wording.split_sentences(reply):
        sentence = wording.tidy(written, several_speakers, checker.vocabulary)
        if not any(found) or found[-1] is None:
            subject = "The speakers" if several_speakers else "The speaker"
            sentence = _with_subject(sentence, subject)
        is_usable = (
            wording.reads_well(sentence)
            and not wording.restates(sentence, (point.text for point in found if point))
            and not (wording.leans_back(sentence) and not (found and found[-1]))
        )
        found.append(checker.check(sentence) if is_usable else None)
    return found


def _with_subject(sentence: str, subject: str) -> str:
    """After a dropped sentence, "They also discuss" needs to say who does."""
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
    notes: Mapping[Pick, Point] | None = None,
) -> list[Point]:
    """What the transcript supports of `reply`, made up from the chapters or with quotations.

    `topics` has each chapter's written title as it is spelled inside a sentence, or "".
    """
    found = checked_sentences(reply, checker, draft.several_speakers)[:_SENTENCES]
    kept = [point for point in found if point]
    has_subject = bool(found and found[0])
    if len(kept) < _SENTENCES and (listed := _list_topics(draft, topics, kept)):
        if has_subject:
            kept.append(replace(listed, text=f"Other topics include {listed.text}."))
        else:
            kept.insert(0, replace(listed, text=f"The main topics are {listed.text}."))
    # A summary of a set length gets its gists later, in time order.
    if notes and len(kept) < 2 and not draft.words:
        for gist in _main_gists(draft, notes):
            if len(kept) < 2 and not wording.restates(gist.text, [point.text for point in kept]):
                kept.append(gist)
    if len(kept) < (1 if draft.words else 2):
        listed_points = [pick.candidate for pick in draft.lists]
        spare = [c for c in best(draft.candidates, 3, besides=listed_points) if c.clear]
        for candidate in sorted(spare, key=lambda c: -c.score) + draft.overview:
            said = [point.text for point in kept]
            if not kept or (len(kept) < 2 and not wording.restates(candidate.passage.text, said)):
                kept.append(candidate.passage.as_point())
    return kept[:1] + [_as_they(point, before, draft.subject) for before, point in pairwise(kept)]


def _main_gists(draft: Draft, notes: Mapping[Pick, Point]) -> list[Point]:
    """The written ones, from the chapter that matters most."""
    gists = [(pick, note) for pick, note in notes.items() if pick.kind is Kind.GIST]
    return [
        note
        for index in draft.main_sections()
        for pick, note in gists
        if not note.quoted and draft.section_of(pick) is draft.sections[index]
    ]


def _as_they(point: Point, before: Point, subject: str) -> Point:
    """Two sentences in a row need not both start with "The speaker"."""
    match = re.match(rf"{subject} (also )?(\w+?)((?<=ss)es|(?<!s)s)? ", point.text)
    has_one_verb = names_topics(point.text) and not re.search(r"\b(and|then) [a-z]+s ", point.text)
    if not match or not has_one_verb or not before.text.startswith(subject):
        return point
    return replace(point, text=f"They {match[1] or ''}{match[2]} {point.text[match.end() :]}")


def _list_topics(draft: Draft, topics: Sequence[str], written: Sequence[Point]) -> Point | None:
    """The topics of the main chapters that have not been mentioned, in time order."""
    said = [point.text for point in written]
    weighty = draft.main_sections()[: max(2 * len(draft.sections) // 3, _MAIN_TOPICS)]
    fresh = [i for i in weighty if topics and not wording.restates(topics[i], said)]
    main = sorted(fresh[:_MAIN_TOPICS])
    if len(main) < 2:
        return None
    *others, last = (topics[index] for index in main)
    start, end = draft.sections[main[0]].chapter.start, draft.sections[main[-1]].chapter.end
    mark = ";" if "," in "".join((*others, last)) else ","
    listed = others[0] if len(others) == 1 else f"{mark} ".join(others) + mark
    return Point(f"{listed} and {last}", start, end)
