"""Groups the spellings of names by the person whom they stand for."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from rapidfuzz import fuzz, process

from vidgist.stages.anonymize.mentions import SIMILAR, Mention

Name = tuple[str, ...]


@dataclass(eq=False, slots=True)
class Person:
    name: Name
    """The fullest form, as keys."""
    mentions: list[Mention] = field(default_factory=list)
    speaks: bool = False
    label: str | None = None
    last_seen: int = -1


class People:
    def __init__(self, names: Iterable[Name]) -> None:
        """Full names come first, so that "Sam" finds "Sam Rivera" wherever that is said."""
        self.all: list[Person] = []
        self._by_key: dict[str, list[Person]] = defaultdict(list)
        self._candidates: dict[Name, list[Person]] = {}
        self._clock = 0
        for name in sorted(dict.fromkeys(names), key=lambda name: -len(_significant(name))):
            self._candidates[name] = self._matching(name) or [self._add(name)]

    def resolve(self, name: Name) -> Person:
        """Of the people who share this name, the one who was mentioned last."""
        person = max(self._candidates[name], key=lambda person: person.last_seen)
        person.last_seen = self._clock
        self._clock += 1
        return person

    def sharing(self, name: Name) -> list[Person]:
        return self._candidates[name]

    def _add(self, name: Name) -> Person:
        person = Person(name)
        self.all.append(person)
        for key in {*_significant(name), name[0] + name[-1]} if len(name) > 1 else name:
            self._by_key[key].append(person)
        return person

    def _matching(self, name: Name) -> list[Person]:
        """Those who have every part of the name: as spelled if any do, or else nearly so."""
        parts = _significant(name)
        for holders in (self._holders, self._near_holders):
            first, *rest = map(holders, parts)
            found = [person for person in first if all(person in other for other in rest)]
            if len(name[0]) == 1:  # J. Lee is not Ana Lee.
                found = [person for person in found if person.name[0].startswith(name[0])]
            if found:
                return found
        return []

    def _holders(self, key: str) -> list[Person]:
        return self._by_key.get(key, [])

    def _near_holders(self, key: str) -> list[Person]:
        close = process.extract(key, self._by_key.keys(), scorer=fuzz.ratio, score_cutoff=SIMILAR)
        return [
            person
            for other, _, _ in close
            if other == key or (min(len(other), len(key)) > 3 and _sound_alike(key, other))
            for person in self._by_key[other]
        ]


def _significant(name: Name) -> Name:
    return tuple(key for key in name if len(key) > 1) or name


def _sound_alike(one: str, other: str) -> bool:
    """Daniel and Daniela, or Mario and Maria, are two people rather than two spellings."""
    return (one[-1] == "a") == (other[-1] == "a") or "ah" in (one[-2:], other[-2:])
