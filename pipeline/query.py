"""Masks a question as its transcript was masked, so that it asks about the right label."""

import re
from collections.abc import Sequence

from vidgist.stages import anonymize
from vidgist.stages.anonymize import Anonymized
from vidgist.stages.core.spelling import MASK
from vidgist.stages.core.transcript import Summary

_WORD = re.compile(rf"{MASK.pattern}|[^\W\d_]{{2,}}")


def mask_queries(pairs: Sequence[tuple[str, Anonymized]], device: str) -> list[str]:
    """A name in the transcript takes its label there, and any other name a new label."""
    known = [masked for _, masked in pairs]
    queries = [Summary(query) for query, _ in pairs]
    tagged = anonymize.anonymize_summaries(queries, known, device=device)
    return [_label_rest(query.text, masked) for query, masked in zip(tagged, known, strict=True)]


def _label_rest(query: str, masked: Anonymized) -> str:
    """The tagger has little to go on in "mark and rose". The transcript says what they are."""
    labels = {
        word: label
        for label, spellings in masked.names.items()
        for word in _WORD.findall(" ".join(spellings).casefold())
    }
    for word in _WORD.findall(masked.transcript.text.casefold()):
        labels.pop(word, None)
    return _WORD.sub(lambda word: labels.get(word[0].casefold(), word[0]), query)
