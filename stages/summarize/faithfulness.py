"""Checks written sentences against the transcript, and gives them their times."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, pairwise

from vidgist.stages.core.transcript import Point
from vidgist.stages.summarize import clauses
from vidgist.stages.summarize.evidence import Evidence
from vidgist.stages.summarize.facts import NEUTRAL, claims, details, invents, roots
from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.terms import stem, tokens

Entailment = Callable[[str, str], float]
"""The probability that the first text supports the second."""

# The model is sure of nearly everything, so these are log-odds: 5.3 is 0.995.
_FOR_ORDERS, _FOR_TITLES, _FOR_FACTS, _FOR_GISTS = 2.2, 3.9, 5.4, 6.3
_FOR_SCATTER, _FOR_A_NEW_WORD = 3.0, 0.3
"""A fact needs more for the share of it outside two passages in a row, and for each new word."""
_ENOUGH = 7.3
_SECOND_READING = -1.5, 0.5
"""Between these margins, a fact is judged by the mean of two readings."""
_CLOSE = (-1, 1, -2), 130
_WIDE = tuple(side * step for step in range(1, 20) for side in (-1, 1)), 240
"""The neighbours that a reading takes in, and the most words that it then has."""

_NEW_WORDS, _NEW_SHARE = 2, 0.5
"""A clause with more content words that were never said is not worth the model's time."""
_IN_ONE_PLACE, _MAINLY = 0.8, 0.6
_FEW_WORDS = 3
_SHORTEST_WORDS = 4
_AIM = re.compile(r"^To [^,]+, | to (?!(?:the|an?|your|it|its)\b)[a-z]+(?: [^ ,]+){2,}\.$")
_ABOUT_THE_SPEAKER = re.compile(r"(?:The|One) speaker(?:['’]s| (?:is|was|has|had)\b(?! \w+ing\b))")
_FIRST_PERSON = re.compile(r"\b(I|me|my|we|us|our)\b", re.IGNORECASE)
_DOUBT = re.compile(r"\b(maybe|perhaps|might|possibly|hopefully|not sure)\b", re.IGNORECASE)
_ALLOWS_DOUBT = re.compile(
    r"\b(may|might|can|could|would|if|whether|maybe|perhaps|(possib|potential|suggest|consider"
    r"|hop|propos|discuss|likel)\w*)\b",
    re.IGNORECASE,
)


class Checker:
    def __init__(
        self, passages: Sequence[Passage], entailment: Entailment | None, known: Iterable[str] = ()
    ) -> None:
        """Without `entailment` nothing is checked, and sentences only get their times.

        `known` has the stems of the rest of the recording, which may name what these are about.
        """
        self._passages = passages
        self._entailment = entailment
        self._evidence = Evidence(passages)
        said = {text for passage in passages for text in (passage.text, passage.speaker or "")}
        own = frozenset(stem(word) for text in said for word in tokens(text))
        self.vocabulary = own.union(known)
        speakers = {passage.speaker or "" for passage in passages}
        self._roots = roots(speakers.union(own, self._evidence.claims))

    def check(self, sentence: str, *, is_gist: bool = False) -> Point | None:
        """The sentence with its time, or as much of its start as the transcript supports.

        A gist sums up, and so may draw on several places.
        """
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
            is_long_enough = len(part.split()) >= _SHORTEST_WORDS
            if is_long_enough and all(self.supports(s, is_gist=is_gist) for s in statements):
                return self.locate(part)
        return None

    def locate(self, sentence: str) -> Point:
        """The sentence with the time of the stretch that has most of its words."""
        found = self._evidence.main_places(sentence)
        if not found:
            return Point(sentence)
        return Point(sentence, self._passages[found[0]].start, self._passages[found[-1]].end)

    def nearest(self, sentence: str) -> Passage | None:
        place = self._evidence.nearest(sentence)
        return None if place is None else self._passages[place]

    def source(self, sentence: str) -> Passage | None:
        """The nearest passage, if the sentence comes mainly from that one."""
        is_mainly_there = self._evidence.share_beside(sentence, sentence) >= _MAINLY
        return self.nearest(sentence) if is_mainly_there else None

    def is_about(self, topic: str) -> bool:
        """False without an entailment model to say so."""
        claim = f"The speaker discusses {topic}."
        _, wide = self._readings(claim)
        return bool(wide and self._entailment) and self._odds(_as_text(wide), claim) >= _FOR_TITLES

    def supports(self, sentence: str, *, is_gist: bool = False) -> bool:
        close, wide = self._readings(sentence)
        is_topic = clauses.is_bare_topic(sentence)
        read = wide if is_gist or is_topic else close
        named = [p.speaker for p in read if p.speaker and p.speaker in sentence]
        if not read or invents(sentence, [p.text for p in read] + named, self.vocabulary):
            return False
        if self._misreports(sentence):
            return False
        # The model may doubt that something is so just because it was said.
        if any(_wording(passage.text) == _wording(sentence) for passage in close):
            return True
        quotation = _as_said(close, bool(named))
        if clauses.is_order(sentence):
            # An order is neither true nor false.
            claim = f'The speaker says: "{sentence}"'
            return self._is_compact(sentence) and self._odds(quotation, claim) >= _FOR_ORDERS
        context = _as_said(wide, by_name=True) if named else _as_text(wide)
        if is_topic:
            return any(self._odds(text, sentence) >= _FOR_GISTS for text in (context, quotation))
        if is_gist:
            return self._odds(context, sentence) >= _FOR_GISTS
        needed = self._needed_for(sentence)
        margin, (least, most) = self._odds(quotation, sentence) - needed, _SECOND_READING
        if least <= margin < most:
            margin += self._odds(context, sentence) - needed
        return margin >= 0

    def _readings(self, sentence: str) -> list[list[Passage]]:
        """Its sources with a little around them, and with a lot."""
        sources = self._evidence.sources(sentence)
        places = (self._evidence.widened(sources, *extent) for extent in (_CLOSE, _WIDE))
        return [[self._passages[place] for place in each] for each in places]

    def _needed_for(self, fact: str) -> float:
        scatter = 1 - self._evidence.compactness(fact)
        new = len(roots(claims(fact) - NEUTRAL) - self._roots)
        return min(_FOR_FACTS + _FOR_SCATTER * scatter + _FOR_A_NEW_WORD * new, _ENOUGH)

    def _odds(self, premise: str, claim: str) -> float:
        chance = self._entailment(premise, claim) if self._entailment else 1.0
        return math.log(max(chance, 1e-9) / max(1 - chance, 1e-9))

    def _misreports(self, sentence: str) -> bool:
        """Whether it has one of the faults that the entailment model lets through."""
        said = nearest.text if (nearest := self.nearest(sentence)) else ""
        # What is told of someone else must not become the speaker's own story.
        if _ABOUT_THE_SPEAKER.match(sentence) and not _FIRST_PERSON.search(said):
            return True
        if clauses.lists_topics(sentence):
            return False
        if _DOUBT.search(said) and not _ALLOWS_DOUBT.search(sentence):
            return True
        if said.endswith("?") and self.source(sentence) and not clauses.names_topics(sentence):
            return True
        # A writer likes to give a nearby aim to whatever is done.
        aim = _AIM.search(sentence)
        if aim and (aim.start() == 0 or clauses.is_order(sentence)):
            deed = sentence.replace(aim[0], "")
            if self._evidence.share_beside(aim[0], deed) < _IN_ONE_PLACE:
                return True
        return self._evidence.joins_distant_words(sentence)

    def _is_compact(self, order: str) -> bool:
        """A few words, as in "Use half a pound of pasta", may take their object from nearby."""
        return all(
            self._evidence.compactness(part) >= _IN_ONE_PLACE
            for part in clauses.statements(order)
            if len(claims(part) - NEUTRAL) > _FEW_WORDS
        )

    def _strays(self, clause: str) -> bool:
        wanted = roots(claims(clause) - NEUTRAL - details(clause))
        new = len(wanted - self._roots)
        return new > max(_NEW_WORDS, _NEW_SHARE * len(wanted)) or new == len(wanted) > 1

    def _is_far_fetched(self, clause: str, head: str) -> bool:
        """Whether it gives a cause of `head` that was said elsewhere."""
        nearest = self._evidence.nearest
        return clauses.gives_cause(clause) and nearest(clause) != nearest(head)


def _wording(text: str) -> list[str]:
    """Its words and signs, whichever article each noun has."""
    return re.sub(r"\b(?:the|an?) ", "the ", text.lower()).split()


def _as_text(passages: Iterable[Passage]) -> str:
    return " ".join(passage.in_context for passage in passages)


def _as_said(passages: Sequence[Passage], by_name: bool) -> str:
    turns = groupby(passages, key=lambda passage: passage.speaker if by_name else "The speaker")
    return " ".join(f'{speaker} says: "{_as_text(said)}"' for speaker, said in turns)
