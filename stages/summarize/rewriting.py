"""Summaries by a model that takes no instructions: BertSum's decoder, or an encoder-decoder."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from vidgist.stages.core.transcript import Point, Summary
from vidgist.stages.summarize import wording
from vidgist.stages.summarize.draft import Draft, joined, told
from vidgist.stages.summarize.faithfulness import Checker, Entailment
from vidgist.stages.summarize.selection import Candidate

Rewrite = Callable[[Sequence[Sequence[Candidate]]], list[list[str]]]
"""Gives the sentences of each chapter's summary."""


def rewrite_drafts(
    drafts: Sequence[Draft],
    overviews: Sequence[Sequence[str]],
    rewrite: Rewrite,
    entailment: Entailment | None,
) -> list[Summary]:
    """Each chapter is written on its own. The lists stay in the speaker's words."""
    parts = [
        section.candidates
        for draft in drafts
        for section, picks in zip(draft.sections, draft.by_section, strict=True)
        if picks
    ]
    texts = (
        _supported(sentences, part, entailment)
        for sentences, part in zip(rewrite(parts) if parts else [], parts, strict=True)
    )
    summaries = []
    for draft, sentences in zip(drafts, overviews, strict=True):
        chapters = [
            told(section.chapter, next(texts) if picks else ())
            for section, picks in zip(draft.sections, draft.by_section, strict=True)
        ]
        overview = _supported(sentences, draft.candidates, entailment)
        summary = draft.summary(overview or draft.quoted_overview(), chapters=chapters)
        if entailment is None:
            summary = replace(summary, text=joined(overview), sentences=tuple(overview))
        summaries.append(summary)
    return summaries


def _supported(
    sentences: Sequence[str], source: Sequence[Candidate], entailment: Entailment | None
) -> list[Point]:
    """A sentence that fails gives way to the passage nearest to it, unless that adds nothing.

    Unchecked, the sentences are the model's to the letter.
    """
    checker = Checker([candidate.passage for candidate in source], entailment)
    if entailment is None:
        return [checker.locate(sentence) for sentence in sentences]
    kept: list[Point] = []
    for sentence in sentences:
        point = checker.check(sentence)
        if not point and (passage := checker.nearest(sentence)):
            point = passage.as_point()
        if point and not wording.restates(point.text, (earlier.text for earlier in kept)):
            kept.append(point)
    return kept
