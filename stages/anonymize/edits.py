"""Applies edits to a text, or to the timed words that the text was joined from."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from vidgist.stages.anonymize.record import Edit
from vidgist.stages.core.transcript import Sentence, Word


def merged(edits: Iterable[Edit]) -> list[Edit]:
    """In order, with overlapping edits joined under the label of the first."""
    joined: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if joined and edit.start < joined[-1].end:
            first = joined[-1]
            is_name_in_address = first.label.startswith("[Person") and edit.end > first.end
            label = edit.label if is_name_in_address else first.label
            joined[-1] = Edit(first.start, max(first.end, edit.end), label)
        else:
            joined.append(edit)
    return joined


def edit_text(text: str, edits: Iterable[Edit], offset: int = 0) -> str:
    pieces, copied = [], 0
    for start, end, label in merged(edits):
        pieces += [text[copied : start - offset], label]
        copied = end - offset
    return "".join(pieces) + text[copied:]


def edit_sentences(sentences: Sequence[Sentence], edits: Iterable[Edit]) -> list[Sentence]:
    """The words under one edit become one word, which spans their time."""
    words = [word for sentence in sentences for word in sentence.words]
    starts = [0, *accumulate(len(word.text) + 1 for word in words)]
    groups: list[tuple[int, int, list[Edit]]] = []
    for edit in merged(edits):
        first, last = (bisect_right(starts, at) - 1 for at in (edit.start, edit.end - 1))
        if groups and groups[-1][1] == first:
            first, _, earlier = groups.pop()
            groups.append((first, last, [*earlier, edit]))
        else:
            groups.append((first, last, [edit]))
    edited: list[Word | None] = list(words)
    for first, last, inside in groups:
        text = " ".join(word.text for word in words[first : last + 1])
        joined = Word(edit_text(text, inside, starts[first]), words[first].start, words[last].end)
        edited[first : last + 1] = [joined, *[None] * (last - first)]
    stops = accumulate(len(sentence.words) for sentence in sentences)
    return [
        replace(sentence, words=left)
        for sentence, stop in zip(sentences, stops, strict=True)
        if (left := tuple(filter(None, edited[stop - len(sentence.words) : stop])))
    ]
