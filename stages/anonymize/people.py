"""Groups the spellings of names by the person whom they stand for."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from rapidfuzz import fuzz

from vidgist.stages.anonymize.mentions import SIMILAR, Mention

Name = tuple[str, ...]

_SAME_SOUNDS = (("ph|v", "f"), ("ck|c|q", "k"), ("z", "s"), ("ie$|ey$|y", "i"), ("(?<=.)h", ""))
_LONG_NAME = 5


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
        self._by_key: dict[str, dict[Person, None]] = defaultdict(dict)
        self._by_sound: dict[str, dict[Person, None]] = defaultdict(dict)
        self._candidates: dict[Name, list[Person]] = {}
        self._clock = 0
        for name in sorted(dict.fromkeys(names), key=lambda n: (-len(_significant(n)), -len(n))):
            self._candidates[name] = self._matching(name) or [self._add(name)]

    def resolve(self, name: Name) -> Person:
        """Of the people who share this name, the one who was mentioned last."""
        person = max(self._candidates[name], key=lambda person: person.last_seen)
        person.last_seen = self._clock
        self._clock += 1
        return person

    def sharing(self, name: Name) -> list[Person]:
        return self._candidates[name]

    def sounding_like(self, key: str) -> list[Person]:
        return list(self._by_sound.get(_sound(key)) or self._by_key.get(key.removesuffix("s"), {}))

    def _add(self, name: Name) -> Person:
        person = Person(name)
        self.all.append(person)
        for key in (*_significant(name), name[0] + name[-1]) if len(name) > 1 else name:
            self._by_key[key][person] = self._by_sound[_sound(key)][person] = None
        return person

    def _matching(self, name: Name) -> list[Person]:
        """Those who have every part of the name: as spelled if any do, or else nearly so."""
        parts = _significant(name)
        holders = [self._by_key.get(key, {}) for key in parts]
        found = [
            each for each in min(holders, key=len) if all(each in others for others in holders)
        ]
        if not found:
            alike = (each for key in parts[::-1] for each in self.sounding_like(key)[:50])
            found = [each for each in dict.fromkeys(alike) if _resembles(parts, each.name)]
        return [each for each in found if _initials_fit(name, each.name)]


def _significant(name: Name) -> Name:
    return tuple(key for key in name if len(key) > 1) or name


def _sound(key: str) -> str:
    """The same for Steven and Stephen, but not for Tim and Tom or for Daniel and Daniela."""
    if len(key) >= _LONG_NAME:
        key = re.sub("(?<=.)[aeiouy]+(?=[^aeiouy])", "a", key)
    for spelling, sound in _SAME_SOUNDS:
        key = re.sub(spelling, sound, key)
    return re.sub(r"(.)\1+", r"\1", key)


def _resembles(parts: Name, name: Name) -> bool:
    """One part is known to sound alike, which lets the others differ a little more."""
    return len(parts) == 1 or all(
        any(_sound(part) == _sound(key) or fuzz.ratio(part, key) > SIMILAR for key in name)
        for part in parts
    )


def _initials_fit(name: Name, fuller: Name) -> bool:
    """J. Lee is not Ana Lee, and Chris L is not Chris M."""
    return len(fuller) == 1 or all(
        len(name[end]) > 1 or fuller[end].startswith(name[end]) for end in (0, -1)
    )
