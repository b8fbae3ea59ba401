"""Checks written sentences against the transcript, and finds the passages that support them."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, pairwise

from vidgist.stages.core.transcript import Point
from vidgist.stages.summarize import clauses
from vidgist.stages.summarize.cues import ORDER
from vidgist.stages.summarize.facts import NEUTRAL, claims, details, invents, roots, word_pairs
from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.terms import stem, tokens

Entailment = Callable[[str, str], float]
"""The probability that the first text supports the second."""

_REACH = 60
"""How many words one place in a recording spans."""


_TOGETHER = 0.55
"""The share of a phrase's weight that must have been said in one place."""
_FOR_FACTS, _FOR_TOPICS, _FOR_ORDERS = 0.995, 0.98, 0.9
"""The entailment that a sentence needs. The model gives most true facts 0.998 or more, and a
wrong join of true details a little less. Naming a topic claims less, as does an edited step."""
_NEW_SHARE = 0.5
"""A clause with more content words that were never said is not worth the model's time."""
_ONE_PLACE = 100
_IN_ONE_PASSAGE = 0.8
_FEW_WORDS = 3
_CONTEXT_WORDS = 130
_SHORTEST_WORDS = 4
_PHRASE_END = re.compile(r"[,;:] | (?:and|or|but|while|including|such as) ")
_PURPOSE = re.compile(r"To [^,]+, ")
_ABOUT_THE_SPEAKER = re.compile(r"(?:The|One) speaker(?:['’]s| (?:is|was|has|had)\b(?! \w+ing\b))")
_FIRST_PERSON = re.compile(r"\b(I|me|my|we|us|our)\b", re.IGNORECASE)
_DOUBT = re.compile(r"\b(maybe|perhaps|might|possibly|hopefully|not sure)\b", re.IGNORECASE)
_ALLOWS_DOUBT = re.compile(
    r"\b(may|might|can|could|would|if|whether|maybe|perhaps|(possib|potential|suggest|consider"
    r"|hop|propos|discuss|likel)\w+|suggest|consider|discuss|potential)\b",
    re.IGNORECASE,
)


class Checker:
    def __init__(
        self, passages: Sequence[Passage], entailment: Entailment | None, known: Iterable[str] = ()
    ) -> None:
        """Without `entailment` nothing is checked, and sentences only get their times.

        `known` has the stems of the rest of the recording, which may name what these are about.
        """
        self._is_one_place = sum(passage.length for passage in passages) <= _ONE_PLACE
        self._passages = passages
        self._entailment = entailment
        self._claims = [claims(passage.text) for passage in passages]
        said = {text for passage in passages for text in (passage.text, passage.speaker or "")}
        own = frozenset(stem(word) for text in said for word in tokens(text))
        self.vocabulary = own.union(known)
        speakers = {passage.speaker or "" for passage in passages}
        self._roots = roots(speakers.union(own, *self._claims))
        self._places: dict[str, list[int]] = {}
        for index, found in enumerate(self._claims):
            for claim in found:
                self._places.setdefault(claim, []).append(index)

    def check(self, sentence: str) -> Point | None:
        """The sentence with its time, or as much of its start as the transcript supports."""
        if self._entailment is None:
            return self.locate(sentence)
        ends = [*clauses.early_ends(sentence), len(sentence)]
        parts = []
        for start, end in pairwise([0, *ends]):
            clause = sentence[start:end]
            if self._strays(clause) or self._is_far_fetched(clause, sentence[:start]):
                break
            parts.append(clauses.ended_at(sentence, end))
        broader = clauses.broader_topics(clauses.ended_at(sentence, ends[0]))
        for part in (*parts[::-1], *(b for b in broader if not self._strays(b))):
            # The model is easily satisfied by a long sentence's first half.
            statements = [part, *clauses.later_statements(part)]
            if len(part.split()) >= _SHORTEST_WORDS and all(map(self.supports, statements)):
                return self.locate(part)
        return None

    def locate(self, sentence: str) -> Point:
        """The sentence with the time of the stretch that has most of its words."""
        wanted = self._wanted(sentence)
        weights = {i: self._weight(self._claims[i] & wanted) for i in self._stretch(wanted, _REACH)}
        # A neighbour that lends only a word or two is not where the reader should land.
        found = [index for index, weight in weights.items() if weight > max(weights.values()) / 2]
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
        if self._is_one_place and not self._keeps_to_passages(sentence):
            return False
        # A model likes to put a nearby aim in front of whatever is done.
        purpose = _PURPOSE.match(sentence)
        if purpose and not self._share_a_passage(purpose[0], sentence[purpose.end() :]):
            return False
        nearest = self.nearest(sentence)
        if nearest and _DOUBT.search(nearest.text) and not _ALLOWS_DOUBT.search(sentence):
            return False
        if nearest and nearest.text.endswith("?") and not clauses.names_topics(sentence):
            return False
        # What is told of someone else must not become the speaker's own story.
        if (
            nearest
            and _ABOUT_THE_SPEAKER.match(sentence)
            and not _FIRST_PERSON.search(nearest.text)
        ):
            return False
        if not named:
            turns = [("The speaker", " ".join(text for _, text in turns))]
        premise = " ".join(f'{speaker} says: "{text}"' for speaker, text in turns)
        is_order = bool(ORDER.match(sentence))
        least = _FOR_TOPICS if clauses.names_topics(sentence) else _FOR_FACTS
        least = _FOR_ORDERS if is_order else least
        # An order is neither true nor false.
        claim = f'The speaker says: "{sentence}"' if is_order else sentence
        return self._entailment is None or self._entailment(premise, claim) >= least

    def _strays(self, clause: str) -> bool:
        wanted = roots(claims(clause) - NEUTRAL - details(clause))
        new = len(wanted - self._roots)
        return new > max(1, _NEW_SHARE * len(wanted)) or new == len(wanted) > 0

    def _is_far_fetched(self, clause: str, head: str) -> bool:
        """Whether it gives a cause or a case of `head` that was said elsewhere."""
        if not clauses.explains(clause):
            return False
        own, other = (self._stretch(self._wanted(text), 0) for text in (clause, head))
        return own != other

    def _keeps_to_passages(self, sentence: str) -> bool:
        """A short stretch passes any test of nearness, so a claim must fit two passages."""
        if clauses.names_topics(sentence):
            return True
        if not all(self._are_neighbours(*pair) for pair in word_pairs(sentence)):
            return False
        claimed = clauses.statements(sentence)
        # A few words, as in "Use half a pound of pasta", may take their object from nearby.
        return all(
            self._share_a_passage(c, c, 2) for c in claimed if len(self._wanted(c)) > _FEW_WORDS
        )

    def _are_neighbours(self, first: str, second: str) -> bool:
        """Two words side by side name one thing, which they cannot if they were said apart."""
        if any(word in NEUTRAL or word not in self._places for word in (first, second)):
            return True
        near = {index + step for index in self._places[first] for step in (-1, 0, 1)}
        return not near.isdisjoint(self._places[second])

    def _share_a_passage(self, text: str, main: str, reach: int = 1) -> bool:
        """Whether most of `text` is in the passage that `main` comes from, or in so many."""
        wanted, found = self._wanted(text) - details(text), self._stretch(self._wanted(main), 0)
        pairs = [
            self._claims[max(at - back, 0) : at - back + reach]
            for at in found
            for back in range(reach)
        ]
        held = max((wanted & set().union(*pair) for pair in pairs), key=self._weight, default=set())
        return self._weight(held) >= _IN_ONE_PASSAGE * self._weight(wanted)

    def _wanted(self, text: str) -> set[str]:
        return {claim for claim in claims(text) - NEUTRAL if claim in self._places}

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
        for detail in sorted(everything & details(sentence)):
            if chosen and set(chosen).isdisjoint(self._places[detail]):
                chosen.append(min(self._places[detail], key=lambda index: abs(index - chosen[0])))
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
