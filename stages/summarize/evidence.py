"""Finds the passages that a written sentence comes from, by the words that they share."""

import math
import re
from collections.abc import Iterable, Sequence

from vidgist.stages.summarize.facts import NEUTRAL, claims, details
from vidgist.stages.summarize.passages import Passage

_REACH = 60
"""How many words one place in a recording spans."""
_TOGETHER = 0.55
"""The share of a phrase's weight that must have been said in one place."""
_PHRASE_END = re.compile(r"[,;:] | (?:and|or|but|while|including|such as) ")


class Evidence:
    """Places are indexes of passages. A word weighs the more, the fewer passages have it."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._lengths = [passage.length for passage in passages]
        self._claims = [claims(passage.text) for passage in passages]
        self._places: dict[str, list[int]] = {}
        for index, found in enumerate(self._claims):
            for claim in found:
                self._places.setdefault(claim, []).append(index)

    @property
    def claims(self) -> Iterable[str]:
        return self._places

    def nearest(self, text: str) -> int | None:
        """The one passage that has most of the text's words."""
        return next(iter(self._stretch(self._wanted(text), 0)), None)

    def main_places(self, text: str) -> list[int]:
        """The stretch that has most of its words, without passages that lend only one or two."""
        wanted = self._wanted(text)
        weights = {i: self._weight(self._claims[i] & wanted) for i in self._stretch(wanted, _REACH)}
        return [index for index, weight in weights.items() if weight > max(weights.values()) / 2]

    def sources(self, sentence: str) -> list[int]:
        """The passages behind each phrase, and behind each name."""
        everything = self._wanted(sentence)
        phrases = map(self._wanted, _PHRASE_END.split(sentence))
        found = (index for own in phrases for index in self._stretch(own, _REACH, everything))
        chosen = list(dict.fromkeys(found))
        for detail in sorted(everything & details(sentence)):
            if chosen and set(chosen).isdisjoint(self._places[detail]):
                chosen.append(min(self._places[detail], key=lambda index: abs(index - chosen[0])))
        return chosen

    def widened(self, places: Sequence[int], steps: Iterable[int], words: int) -> list[int]:
        """In order, with the neighbours so many steps away that fit in `words`."""
        chosen = set(places)
        room = words - sum(self._lengths[index] for index in chosen)
        for index in (place + step for step in steps for place in places):
            is_new = 0 <= index < len(self._lengths) and index not in chosen
            if is_new and self._lengths[index] <= room:
                chosen.add(index)
                room -= self._lengths[index]
        return sorted(chosen)

    def joins_distant_words(self, sentence: str) -> bool:
        return any(
            self._share(wanted, self._stretch(wanted, _REACH)) < _TOGETHER
            for wanted in map(self._wanted, _PHRASE_END.split(sentence))
        )

    def compactness(self, text: str) -> float:
        """The greatest share of the text that two passages in a row hold."""
        wanted = self._wanted(text)
        firsts = {index for claim in wanted for index in self._places[claim]}
        last = len(self._claims) - 1
        return max((self._share(wanted, (i, min(i + 1, last))) for i in firsts), default=1.0)

    def share_beside(self, text: str, main: str) -> float:
        """The share of `text`, names aside, in the passage that `main` comes from."""
        return self._share(self._wanted(text) - details(text), self._stretch(self._wanted(main), 0))

    def _wanted(self, text: str) -> set[str]:
        return {claim for claim in claims(text) - NEUTRAL if claim in self._places}

    def _share(self, wanted: set[str], places: Iterable[int]) -> float:
        held = {claim for index in places for claim in self._claims[index] & wanted}
        return self._weight(held) / self._weight(wanted) if wanted else 1.0

    def _weight(self, found: Iterable[str]) -> float:
        count = len(self._claims)
        return math.fsum(math.log(1 + count / len(self._places[claim])) for claim in found)

    def _stretch(self, wanted: set[str], reach: int, related: Iterable[str] = ()) -> list[int]:
        """The passages within `reach` words that hold most of `wanted`, and then of `related`."""
        best: tuple[tuple[float, float, int], list[int]] = ((0.0, 0.0, 0), [])
        for first in sorted({index for claim in wanted for index in self._places[claim]}):
            found, held, words = [first], set(self._claims[first]), 0
            for index in range(first + 1, len(self._claims)):
                words += self._lengths[index]
                if words > reach:
                    break
                if (self._claims[index] - held) & wanted:
                    found.append(index)
                    held |= self._claims[index]
            merit = self._weight(held & wanted), self._weight(held & set(related)), -len(found)
            if merit > best[0]:
                best = merit, found
        return best[1]
