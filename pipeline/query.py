"""Masks a question as its transcript was masked, so that it asks about the right label.

People type questions in haste, in lower case and in fragments, which gives the tagger little to go
on. The transcript's names make up for that.
"""

import math
import re
from collections.abc import Callable, Sequence

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from vidgist.stages.anonymize import Anonymized, anonymize_summaries
from vidgist.stages.anonymize.passage import fold, frequency_rank, is_ordinary, keys_of
from vidgist.stages.anonymize.people import People
from vidgist.stages.core.spelling import MASK
from vidgist.stages.core.transcript import Summary
from vidgist.stages.tagging.labels import Entity
from vidgist.stages.tagging.tagger import tag_words

Word = re.Match[str]

_WORD = re.compile(rf"{MASK.pattern}|[^\W\d_]+(?:['’](?!(?i:s|ll|d|ve|re|m)\b)[^\W\d_]+)*")
_REPEATED_LABEL = re.compile(r"(\[Person \d+\])(?:[ -]\1)+")
_JOINED = re.compile(r"(?=(\b\w+|\[Person \d+\]) (?:and|or|&|vs\.?) (\w+|\[Person \d+\]))")
_ASKING_VERB = re.compile(r"(?i)(?:^|\b(?:who|what|which|when|where|why|how) )(?:will|may)$")
# The highest chances of being a name at which a word is left in.
_IN_LOWER_CASE, _WITH_A_CAPITAL, _AS_ASKING_VERB = 0.002, 0.5, 0.02
_LETTERS_PER_SLIP = 4


def mask_queries(pairs: Sequence[tuple[str, Anonymized]], device: str) -> list[str]:
    """A name in the transcript takes its label there, and any other name a new label."""
    known = [masked for _, masked in pairs]
    names = [_HiddenNames(masked, device) for masked in known]
    queries = [Summary(each.respell(query)) for each, (query, _) in zip(names, pairs, strict=True)]
    tagged = anonymize_summaries(queries, known, device=device)
    return [each.label(query.text) for each, query in zip(names, tagged, strict=True)]


class _HiddenNames:
    """The words of the names that one transcript hides, as keys."""

    def __init__(self, masked: Anonymized, device: str) -> None:
        self._device = device
        self._said = set(keys_of(" ".join(set(masked.transcript.text.split()))))
        self._kept = masked.kept_names
        self._labels: dict[str, dict[str, None]] = {}
        for label, spellings in masked.names.items():
            for key in keys_of(" ".join(spellings)):
                if len(key) > 1:
                    self._labels.setdefault(key, {})[label] = None
        self._by_sound = People((key,) for key in self._labels)

    def respell(self, query: str) -> str:
        return _replacing(query, lambda word: (key := self._meant_name(word)) and key.capitalize())

    def label(self, query: str) -> str:
        def labels(word: Word) -> str | None:
            holders = self._labels.get(fold(word[0]))
            return " or ".join(holders) if holders and self._is_name(word) else None

        return _REPEATED_LABEL.sub(r"\1", _replacing(query, labels))

    def _meant_name(self, word: Word) -> str | None:
        key = fold(word[0])
        if len(key) < 3 or key in self._labels or key in self._said:
            return None
        if alike := self._by_sound.sounding_like(key):
            return None if is_ordinary(key) and self._reads_as_a_word(word) else alike[0].name[0]
        # One letter also tells Mario from Maria, and a wall from Will.
        if is_ordinary(key) or frequency_rank(key.title()) < math.inf:
            return None
        slips = min(max(len(key) // _LETTERS_PER_SLIP, 1), 2)
        nearest = process.extractOne(key, [*self._labels], scorer=OSA.distance, score_cutoff=slips)
        if nearest and key[-1] in "ao" and key[:-1] in (nearest[0], nearest[0][:-1]):
            return key  # Daniela is not Daniel, but a name all the same.
        return nearest[0] if nearest else None

    def _is_name(self, word: Word) -> bool:
        """In doubt it is. Only what the masked transcript still says can be anything else."""
        if fold(word[0]) not in self._said:
            return True
        query = word.string.casefold()
        if any(fold(word[0]) in keys_of(name) and name.casefold() in query for name in self._kept):
            return False
        return self._is_joined_to_a_name(word) or not self._reads_as_a_word(word)

    def _is_joined_to_a_name(self, word: Word) -> bool:
        """As in "mark and rose"."""
        return any(
            word.start() in (pair.start(1), pair.start(2))
            and all(MASK.match(each) or fold(each) in self._labels for each in pair.groups())
            for pair in _JOINED.finditer(word.string)
        )

    def _reads_as_a_word(self, word: Word) -> bool:
        before, after = word.string[: word.start()], word.string[word.end() :]
        readings = [f"{before}{form}{after}" for form in (word[0].lower(), word[0].capitalize())]
        tags = tag_words([reading.split(" ") for reading in readings], self._device)
        plain, capital = (np.exp(t.of(Entity))[before.count(" "), Entity.PERSON] for t in tags)
        if _ASKING_VERB.search(before + word[0]):  # With a capital, "who Will pay" names someone.
            return bool(plain < _AS_ASKING_VERB)
        return bool(plain < _IN_LOWER_CASE and capital < _WITH_A_CAPITAL)


def _replacing(query: str, change: Callable[[Word], str | None]) -> str:
    """Labels stay, and so does a word for which `change` gives nothing."""
    return _WORD.sub(lambda word: (not MASK.match(word[0]) and change(word)) or word[0], query)
