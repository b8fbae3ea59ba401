"""Finds a sponsor read by its frame. The middle of a long one sounds like content to the tagger."""

import re
from collections.abc import Iterator, Sequence

from vidgist.stages.core.transcript import Sentence

_LONGEST_READ = 250
"""In words."""
_OPENS = re.compile(
    r"\b(?:episode|show|video|podcast|portion|segment)\b.{0,40} (?:sponsored|brought to you)"
    r"(?: in part)? by (?:(?:our|the|a|good|friends|folks|people|over|at) )*(\w{3,})",
    re.IGNORECASE,
)
_CALLS = re.compile(
    r"\w(\.| dot )(com|fm|io|net|org|co|dev|ai)\b|\b(promo|offer|discount|coupon) code\b"
    r"|\bfor (supporting|sponsoring)\b",
    re.IGNORECASE,
)


def framed_reads(sentences: Sequence[Sentence]) -> Iterator[range]:
    """From "brought to you by Acme" to the last link, code or thanks nearby that names Acme."""
    for first, sentence in enumerate(sentences):
        if not (opening := _OPENS.search(sentence.text)):
            continue
        last, words = first, 0
        for number in range(first + 1, len(sentences)):
            text = sentences[number].text
            if (words := words + len(text.split())) > _LONGEST_READ:
                break
            if _CALLS.search(text) and opening[1].lower() in text.lower():
                last = number
        if last > first:
            yield range(first, last + 1)
