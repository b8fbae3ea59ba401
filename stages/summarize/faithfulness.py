"""Checks written sentences against the transcript."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from vidgist.stages.summarize.facts import REPORTING, claims, invents
from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.terms import stem, tokens

Entailment = Callable[[str, str], float]
"""The probability that the first text supports the second."""

_ENTAILED = 0.7
_NEW_WORDS = 1 / 3
"""The share of a clause's content words that may be the writer's own."""

_MOST_PASSAGES = 8
_CONTEXT_WORDS = 110
_SHORTEST_WORDS = 6
# A sentence still stands when it is ended at one of these.
_AFTERTHOUGHT = re.compile(
    r", (?=(?:and (?:the speakers?|one speaker|they)|focusing|emphasizing|noting|mentioning"
    r"|highlighting|suggesting|stating|explaining|including|specifically|particularly|such as"
    r"|as well as|with an?)\b)"
    r"|, (?=(?:which|where)\b[^,]*$)"
    r"|,? (?=and (?:discusses|explains|describes|emphasizes|mentions|provides|suggests) "
    r"|and (?:shares|shows|highlights) (?:their|an?|the|how) )"
)
_STATEMENT = re.compile(r", and (?=the speaker|one speaker|they )")


class Checker:
    def __init__(self, passages: Sequence[Passage], entailment: Entailment) -> None:
        self._passages = passages
        self._entailment = entailment
        self._claims = [claims(passage.text) for passage in passages]
        self.vocabulary = frozenset(stem(word) for p in passages for word in tokens(p.text))
        self._places: dict[str, list[int]] = {}
        for index, found in enumerate(self._claims):
            for claim in found:
                self._places.setdefault(claim, []).append(index)

    def supported_part(self, sentence: str) -> str | None:
        """The sentence, or as much of its start as the transcript supports."""
        ends = [*(cut.start() for cut in _AFTERTHOUGHT.finditer(sentence)), len(sentence)]
        parts = []
        for start, end in pairwise([0, *ends]):
            if self._strays(sentence[start:end]):
                break
            parts.append(sentence if end == len(sentence) else f"{sentence[:end]}.")
        for part in reversed(parts):
            # The model is easily satisfied by a long sentence's first half.
            statements = [part, *_STATEMENT.split(part)[1:]]
            if len(part.split()) >= _SHORTEST_WORDS and all(map(self.supports, statements)):
                return part
        return None

    def supports(self, sentence: str) -> bool:
        evidence = [self._passages[index].text for index in self._evidence(sentence)]
        if not evidence or invents(sentence, evidence, self.vocabulary):
            return False
        return self._entailment(f'The speaker says: "{" ".join(evidence)}"', sentence) >= _ENTAILED

    def _strays(self, clause: str) -> bool:
        wanted = claims(clause) - REPORTING
        return len(wanted - self._places.keys()) > max(1, _NEW_WORDS * len(wanted))

    def _evidence(self, sentence: str) -> list[int]:
        """The few passages that between them hold the sentence's words, with their neighbours."""
        weights = {
            claim: math.log(1 + len(self._passages) / len(self._places[claim]))
            for claim in claims(sentence) - REPORTING
            if claim in self._places
        }

        def weight(found: set[str]) -> float:
            return math.fsum(weights.get(claim, 0.0) for claim in found)

        chosen: list[int] = []
        missing = set(weights)
        while missing and len(chosen) < _MOST_PASSAGES:
            options = sorted({index for claim in missing for index in self._places[claim]})
            gains = [
                3 * weight(self._claims[i] & missing) + weight(self._claims[i]) for i in options
            ]
            chosen.append(options[gains.index(max(gains))])
            missing -= self._claims[chosen[-1]]
        for neighbour in [index + step for index in chosen for step in (-1, 1)]:
            if 0 <= neighbour < len(self._passages) and neighbour not in chosen:
                words = sum(self._passages[index].length for index in (*chosen, neighbour))
                if words <= _CONTEXT_WORDS:
                    chosen.append(neighbour)
        return sorted(chosen)
