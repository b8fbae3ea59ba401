"""Checks written sentences against the transcript, and finds the passages that support them."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, pairwise

from vidgist.stages.core.transcript import Point
from vidgist.stages.summarize.facts import REPORTING, claims, invents, word_pairs
from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.terms import stem, tokens

Entailment = Callable[[str, str], float]
"""The probability that the first text supports the second."""

_ENTAILED = 0.8
_NEW_WORDS = 1 / 4
"""The share of a clause's content words that may be the writer's own."""
_TOGETHER = 0.7
"""The share of a phrase's weight that must have been said in one place."""
_REACH = 60
"""How many words one place spans."""

_CONTEXT_WORDS = 110
_SHORTEST_WORDS = 4
# A sentence still stands when it is ended at one of these.
_AFTERTHOUGHT = re.compile(
    r", (?=(?:and (?:the|one speaker|they|it|there|an?)|but|specifically|particularly|such as"
    r"|as well as|with an?|[a-z]{2,}ing (?:the|an?|that|to|for|in|on|it|its|their|them|how)"
    r"|focusing|including|emphasizing|highlighting|mentioning|causing|requiring|making"
    r"|whereas)\b)"
    r"|,? (?=and (?:the|how) (?:\w+ ){1,2}(?:of|to|for) |while )"
    r"|, (?=(?:which|where|as)\b[^,]*$)"
    r"|,? (?=and (?:discusses|explains|describes|emphasizes|mentions|provides|suggests) "
    r"|and (?:shares|shows|highlights) (?:their|an?|the|how) )"
    r"| (?=(?:in|with) this (?:free|how-?to)\b|with (?:\w+ )?(?:tips|help|advice) from\b"
    r"|from (?:an?|our) (?:expert|professional)\b)"
)
_MORE_TOPICS = re.compile(
    r",? (?:including|such as|as well as|specifically|particularly|focusing|and (?:the|an?|how)"
    r"(?!.*\b(?:is|are|was|were|has|have|will|can)\b)|and (?:discusses|explains|describes))\b"
)
_STATEMENT = re.compile(r"(?:, and|, but|, while|;) (?=the |one speaker|they |it |there )")
_PHRASE_END = re.compile(r"[,;:] | (?:and|or|but|while|including|such as) ")
_DOUBT = re.compile(r"\b(maybe|perhaps|might|possibly|hopefully|not sure)\b", re.IGNORECASE)
_ALLOWS_DOUBT = re.compile(
    r"\b(may|might|can|could|would|if|whether|maybe|perhaps|(possib|potential|suggest|consider"
    r"|hop|propos|discuss|likel)\w+|suggest|consider|discuss|potential)\b",
    re.IGNORECASE,
)


class Checker:
    def __init__(self, passages: Sequence[Passage], entailment: Entailment | None) -> None:
        """Without `entailment` nothing is checked, and sentences only get their times."""
        self._passages = passages
        self._entailment = entailment
        self._claims = [claims(passage.text) for passage in passages]
        said = {text for passage in passages for text in (passage.text, passage.speaker or "")}
        self.vocabulary = frozenset(stem(word) for text in said for word in tokens(text))
        self._places: dict[str, list[int]] = {}
        for index, found in enumerate(self._claims):
            for claim in found:
                self._places.setdefault(claim, []).append(index)

    def check(self, sentence: str) -> Point | None:
        """The sentence with its time, or as much of its start as the transcript supports."""
        if self._entailment is None:
            return self.locate(sentence)
        ends = [*(cut.start() for cut in _AFTERTHOUGHT.finditer(sentence)), len(sentence)]
        parts = []
        for start, end in pairwise([0, *ends]):
            clause = sentence[start:end]
            if self._strays(clause) or (start and not self._may_follow(clause)):
                break
            parts.append(sentence if end == len(sentence) else f"{sentence[:end]}.")
        for part in reversed(parts):
            # The model is easily satisfied by a long sentence's first half.
            statements = [part, *_STATEMENT.split(part)[1:]]
            if len(part.split()) >= _SHORTEST_WORDS and all(map(self.supports, statements)):
                return self.locate(part)
        return None

    def locate(self, sentence: str) -> Point:
        """The sentence with the time of the stretch that has most of its words."""
        found = self._stretch(self._wanted(sentence), _REACH)
        if not found:
            return Point(sentence)
        return Point(sentence, self._passages[found[0]].start, self._passages[found[-1]].end)

    def nearest(self, sentence: str) -> Passage | None:
        """The one passage that has most of the sentence's words."""
        found = self._stretch(self._wanted(sentence), 0)
        return self._passages[found[0]] if found else None

    def supports(self, sentence: str) -> bool:
        evidence = self._evidence(sentence)
        turns = [
            (speaker, " ".join(passage.in_context for passage in said))
            for speaker, said in groupby(evidence, key=lambda passage: passage.speaker)
        ]
        named = [speaker for speaker, _ in turns if speaker and speaker in sentence]
        if not evidence or invents(sentence, [p.text for p in evidence] + named, self.vocabulary):
            return False
        if not all(self._are_neighbours(*pair) for pair in word_pairs(sentence)):
            return False
        nearest = self.nearest(sentence)
        if nearest and _DOUBT.search(nearest.text) and not _ALLOWS_DOUBT.search(sentence):
            return False
        if not named:
            turns = [("The speaker", " ".join(text for _, text in turns))]
        premise = " ".join(f'{speaker} says: "{text}"' for speaker, text in turns)
        return self._entailment is None or self._entailment(premise, sentence) >= _ENTAILED

    def _strays(self, clause: str) -> bool:
        wanted = claims(clause) - REPORTING - {p.speaker for p in self._passages}
        new = len(wanted - self._places.keys())
        return new > max(1, _NEW_WORDS * len(wanted)) or new == len(wanted) > 0

    def _may_follow(self, clause: str) -> bool:
        """A sentence's tail is where a model embroiders, so that must keep to one passage."""
        if _MORE_TOPICS.match(clause):
            return True
        wanted = claims(clause) - REPORTING
        found = self._stretch(self._wanted(clause), 0)
        return bool(found) and len(wanted - self._claims[found[0]]) <= len(wanted) / 5

    def _are_neighbours(self, first: str, second: str) -> bool:
        """Two words side by side name one thing, which they cannot if they were said apart."""
        if any(word in REPORTING or word not in self._places for word in (first, second)):
            return True
        near = {index + step for index in self._places[first] for step in (-1, 0, 1)}
        return not near.isdisjoint(self._places[second])

    def _wanted(self, text: str) -> set[str]:
        return {claim for claim in claims(text) - REPORTING if claim in self._places}

    def _weight(self, found: Iterable[str]) -> float:
        count = len(self._passages)
        return math.fsum(math.log(1 + count / len(self._places[claim])) for claim in found)

    def _evidence(self, sentence: str) -> list[Passage]:
        """The passages behind each phrase. None if a phrase joins things that were said apart."""
        everything = self._wanted(sentence)
        chosen: list[int] = []
        for phrase in _PHRASE_END.split(sentence):
            wanted = self._wanted(phrase)
            found = self._stretch(wanted, _REACH, everything)
            held = {claim for index in found for claim in self._claims[index] & wanted}
            if self._weight(held) < _TOGETHER * self._weight(wanted):
                return []
            chosen += [index for index in found if index not in chosen]
        for neighbour in [index + step for step in (-1, 1, -2) for index in chosen]:
            if 0 <= neighbour < len(self._passages) and neighbour not in chosen:
                words = sum(self._passages[index].length for index in (*chosen, neighbour))
                if words <= _CONTEXT_WORDS:
                    chosen.append(neighbour)
        return [self._passages[index] for index in sorted(chosen)]

    def _stretch(self, wanted: set[str], reach: int, related: Iterable[str] = ()) -> list[int]:
        """The passages within `reach` words that hold most of `wanted`, and then of `related`."""
        best: tuple[tuple[float, float, int], list[int]] = ((0.0, 0.0, 0), [])
        for first in sorted({index for claim in wanted for index in self._places[claim]}):
            found, held, words = [first], set(self._claims[first]), 0
            for index in range(first + 1, len(self._passages)):
                words += self._passages[index].length
                if words > reach:
                    break
                if (self._claims[index] - held) & wanted:
                    found.append(index)
                    held |= self._claims[index]
            merit = self._weight(held & wanted), self._weight(held & set(related)), -len(found)
            if merit > best[0]:
                best = merit, found
        return best[1]
