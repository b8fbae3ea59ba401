"""Running text that sums up: how a writer is asked for it, and what is kept of the reply."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from vidgist.stages.core.transcript import Point
from vidgist.stages.summarize import clauses, wording
from vidgist.stages.summarize.cues import ADVERT
from vidgist.stages.summarize.faithfulness import Checker
from vidgist.stages.summarize.request import Request

_INSTRUCTION = "You summarize transcripts accurately, using only what they say."
_REPORTING = "speakers discuss discusses explain explains describe describes including"
_SENTENCE_TOKENS = 46
_SECOND_VERB = re.compile(r"(?:,|\band|\bbut|\bthen) (?:also )?[a-z]+s ")


def gist_request(
    text: str, task: str, subject: str, sentences: int, is_finished: Callable[[str], bool]
) -> Request:
    return Request(
        _INSTRUCTION,
        f"{text}\n\n{task}",
        subject,
        _SENTENCE_TOKENS * sentences,
        is_finished,
        wording.reporting_verbs(subject),
        avoided_words=wording.avoided_words(text),
        favoured_words=wording.own_words(f"{text} {_REPORTING}"),
    )


def checked_sentences(
    reply: str, checker: Checker, several_speakers: bool, *, is_gist: bool = False
) -> list[Point | None]:
    """Each sentence of `reply` as far as it is supported, or None in its place."""
    found: list[Point | None] = []
    for written in wording.split_sentences(_ended(wording.unformatted(reply))):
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
        found.append(checker.check(sentence, is_gist=is_gist) if is_usable else None)
    return found


def _ended(reply: str) -> str:
    """A list of topics that was cut short keeps its whole items. A claim could lose its verb."""
    *whole, last = wording.split_prose(reply) if reply.endswith("…") else [""]
    ends = clauses.early_ends(last) if clauses.lists_topics(last) else []
    return " ".join([*whole, clauses.ended_at(last, ends[-1])]) if ends else reply


def _with_subject(sentence: str, subject: str) -> str:
    """After a dropped sentence, "They also discuss" needs to say who does."""
    sentence = re.sub(r"^(The (?:speakers?|group)) (?:also|then) ", r"\1 ", sentence)
    match = re.match(
        r"They (?:also |then )?(discuss|explain|describe|mention|show|cover)\b", sentence
    )
    if not match:
        return sentence
    return f"{subject} {wording.conjugated(subject, match[1])}{sentence[match.end() :]}"


def run_together(points: Sequence[Point], subject: str) -> tuple[Point, ...]:
    """Two sentences in a row need not both start with "The speaker"."""
    first = (p if p.quoted else replace(p, text=_with_subject(p.text, subject)) for p in points[:1])
    return (*first, *(_as_they(point, before, subject) for before, point in pairwise(points)))


def _as_they(point: Point, before: Point, subject: str) -> Point:
    match = re.match(rf"{subject} (also |then )?(\w+?)((?<=ss|ch)es|(?<!s)s)? ", point.text)
    has_one_verb = clauses.names_topics(point.text) and not _SECOND_VERB.search(point.text)
    follows_on = before.text.startswith(subject) and not (before.quoted or point.quoted)
    if not (match and has_one_verb and follows_on):
        return point
    return replace(point, text=f"They {match[1] or ''}{match[2]} {point.text[match.end() :]}")
