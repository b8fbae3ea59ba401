"""Whether two sentences say the same thing, and where else a thing is said."""

import re
from collections import Counter
from collections.abc import Sequence

from text_to_num import alpha2digit

from vidgist.stages.summarize.digest.cluster_rouge import Place
from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.search.meaning import Encoder
from vidgist.stages.summarize.terms import tokens

_NEGATIONS = frozenset({"not", "no", "never", "cannot", "without"})
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_LABEL = re.compile(r"\[Person \d+\]")

_SAME_MEANING = 0.75
_SAME_CLAIM = 0.8
"""To cite a second place takes more than to leave a sentence out."""
_CLOSE_MEANING, _SAME_TERMS = 0.6, 0.6
_MOST_ECHOES = 20


def repeats(passage: Passage, other: Passage, encoder: Encoder) -> bool:
    """Whether `passage` adds nothing to `other`.

    However alike two sentences are, another number, another person or a "not" sets them apart.
    """
    ours, theirs = set(passage.terms), set(other.terms)
    shares_terms = len(ours & theirs) >= _SAME_TERMS * len(ours)
    if _similarity(passage, other, encoder) < (_CLOSE_MEANING if shares_terms else _SAME_MEANING):
        return False
    details = zip(_details(passage.text), _details(other.text), strict=True)
    differ = any(mine - yours and yours - mine for mine, yours in details)
    return not differ and _is_negative(passage) == _is_negative(other)


class Echoes:
    def __init__(self, recordings: Sequence[Sequence[Passage]], encoder: Encoder) -> None:
        self._recordings, self._encoder = recordings, encoder
        self._places: dict[str, list[Place]] = {}
        for number, passages in enumerate(recordings):
            for index, passage in enumerate(passages):
                for term in dict.fromkeys(passage.terms):
                    self._places.setdefault(term, []).append((number, index))

    def of(self, passage: Passage, recording: int) -> list[Place]:
        """Where other recordings say the same, with the same details: one place in each."""
        terms = dict.fromkeys(passage.terms)
        shared = Counter(place for term in terms for place in self._places.get(term, ()))
        found: dict[int, int] = {}
        elsewhere = [pair for pair in shared.most_common() if pair[0][0] != recording]
        for (number, index), count in elsewhere[:_MOST_ECHOES]:
            other = self._recordings[number][index]
            if (
                3 * count >= len(terms)
                and _details(passage.text) == _details(other.text)
                and _is_negative(passage) == _is_negative(other)
                and _similarity(passage, other, self._encoder) >= _SAME_CLAIM
            ):
                found.setdefault(number, index)
        return sorted(found.items())


def _similarity(passage: Passage, other: Passage, encoder: Encoder) -> float:
    first, second = encoder.embed([passage.text, other.text])
    return float(first @ second)


def _is_negative(passage: Passage) -> bool:
    return not _NEGATIONS.isdisjoint(tokens(passage.text))


def _details(text: str) -> tuple[frozenset[str], frozenset[str]]:
    numbers = _NUMBER.findall(alpha2digit(_LABEL.sub("", text), "en", threshold=2))
    return frozenset(numbers), frozenset(_LABEL.findall(text))
