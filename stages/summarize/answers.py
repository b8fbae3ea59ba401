"""Answers to a question, from the passages that bear on it."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from vidgist.stages.core.transcript import Point, Summary
from vidgist.stages.summarize import wording
from vidgist.stages.summarize.draft import joined
from vidgist.stages.summarize.faithfulness import Checker, Entailment
from vidgist.stages.summarize.gists import checked_sentences
from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.request import Request, Writer
from vidgist.stages.summarize.search import Found

PASSAGE_WORDS = 400
"""How much of the recording a writer reads for an answer."""

_USUAL_WORDS = 70
_SENTENCE_WORDS = 22
_MOST_TOKENS = 400
_INSTRUCTION = "You answer questions about a transcript accurately, using only what it says."


def quote_answer(found: Found, words: int | None, points: int | None) -> Summary:
    return _answer([], found, words, points)


def write_answers(
    founds: Sequence[Found],
    query: str,
    writer: Writer,
    entailment: Entailment | None,
    words: int | None,
    points: int | None,
) -> list[Summary]:
    count = max(round((words or _USUAL_WORDS) / _SENTENCE_WORDS), 1)
    replies = writer.reply([_request(found, query, count) for found in founds], "Answering")
    answers = []
    for found, reply in zip(founds, replies, strict=True):
        passages = [hit.passage for hit in found.hits]
        several = len({passage.speaker for passage in passages} - {None}) > 1
        sentences = checked_sentences(reply, Checker(passages, entailment), several)[:count]
        answers.append(_answer([point for point in sentences if point], found, words, points))
    return answers


def _request(found: Found, query: str, sentences: int) -> Request:
    said = "\n\n".join(_as_turns([hit.passage for hit in run]) for run in found.stretches())
    text = f'Transcript:\n"""\n{said}\n"""\n\n{query}\nAnswer in full sentences. Do not use a list.'
    return Request(
        _INSTRUCTION,
        text,
        "",
        min(45 * sentences, _MOST_TOKENS),
        partial(wording.has_sentences, sentences),
        avoided_words=wording.avoided_words(said),
    )


def _as_turns(passages: Sequence[Passage]) -> str:
    return "\n".join(
        f"{speaker}: " * bool(speaker) + " ".join(passage.in_context for passage in turn)
        for speaker, turn in groupby(passages, key=lambda passage: passage.speaker)
    )


def _answer(
    written: Sequence[Point], found: Found, words: int | None, points: int | None
) -> Summary:
    """Under a written answer stand the passages that it rests on. Without one, they answer."""
    quotes = [hit.passage.as_point() for hit in found.quotes(words or _USUAL_WORDS)]
    sentences = tuple(written or quotes)
    listed = quotes if written and (points or not words) else []
    return Summary(joined(sentences), tuple(listed[:points]), sentences=sentences)
