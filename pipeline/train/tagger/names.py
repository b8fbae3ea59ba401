"""People's and places' names to swap into training text, mostly from Faker and WordNet."""

import pkgutil
import random
import re
import tomllib
import warnings
import zlib
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from anyascii import anyascii
from faker.providers import person

from vidgist.train.tagger.wordnet import PEOPLE, PLACES, read_nouns

_ENGLISH = ("en_US", "en_GB", "en_IE")
_PARTICLES = ("van", "van der", "von", "de", "de la", "da", "di", "del", "al", "St.")
_NAME = re.compile(r"[A-Z][^\W\d_]+(?:[-'][^\W\d_]+)?")
# Latin, Greek, Cyrillic, Armenian and Hangul: scripts that spell out their vowels.
_ROMANIZABLE = re.compile(r"[\x00-\u058f\u1e00-\u1eff\uac00-\ud7af]+")


def is_held_out(name: str) -> bool:
    """One name in eight is never swapped in, so that a benchmark can plant unseen names."""
    return zlib.crc32(anyascii(name).lower().encode()) % 8 == 0


def names_by_origin(*, held_out: bool) -> dict[str, tuple[list[str], list[str]]]:
    """The given names and surnames of each locale that can be written in Latin letters."""
    origins = {}
    for locale in pkgutil.iter_modules(person.__path__):
        with warnings.catch_warnings(action="ignore"):  # Some locales are deprecated.
            provider = import_module(f"{person.__name__}.{locale.name}").Provider(None)
        given, family = (
            _usable(
                getattr(provider, f"{part}_romanized_names", getattr(provider, f"{part}_names")),
                held_out,
            )
            for part in ("first", "last")
        )
        # A locale without lists of its own has a few placeholder names.
        if min(len(given), len(family)) >= (3 if held_out else 14):
            origins[locale.name] = (given, family)
    return origins


def _usable(names: Iterable[str], held_out: bool) -> list[str]:
    latin = {
        (name if name[0].isascii() else anyascii(name)).title()
        for name in names
        if _ROMANIZABLE.fullmatch(name)
    }
    return sorted(name for name in latin if _NAME.fullmatch(name) and is_held_out(name) == held_out)


class NamePool:
    def __init__(self, wordnet: Path) -> None:
        self._origins = names_by_origin(held_out=False)
        nouns = [noun for noun in read_nouns(wordnet) if noun.is_instance]
        famous = [
            parts
            for noun in nouns
            if noun.category == PEOPLE
            for lemma in noun.lemmas
            if len(parts := lemma.split()) == 2
        ]
        self._origins["famous"] = (
            _usable((parts[0] for parts in famous), held_out=False),
            _usable((parts[1] for parts in famous), held_out=False),
        )
        more = tomllib.loads((Path(__file__).parent / "more_names.toml").read_text("utf-8"))
        for origin, lists in more.items():
            given, family = (
                [name.replace("_", " ") for name in lists[part].split() if not is_held_out(name)]
                for part in ("given", "family")
            )
            self._origins[origin] = (given, family)
        self._places = [noun.lemmas[0] for noun in nouns if noun.category == PLACES]
        self._keys = sorted(self._origins)
        # Short lists are drawn less, so that their names are not learned by heart.
        self._weights = [
            min(sum(map(len, self._origins[key])), 600)
            * (9 if key in (*_ENGLISH, "famous", *more) else 1)
            for key in self._keys
        ]

    def person(self, rng: random.Random) -> tuple[str, str]:
        given, family = self._origins[rng.choices(self._keys, self._weights)[0]]
        first, last = rng.choice(given), rng.choice(family)
        if rng.random() < 0.1:
            extra = rng.choice([rng.choice(given), rng.choice(family), rng.choice(_PARTICLES)])
            last = f"{extra} {last}"
        return _as_heard(first, rng), _as_heard(last, rng)

    def place(self, rng: random.Random) -> list[str]:
        return rng.choice(self._places).split()


def _as_heard(name: str, rng: random.Random) -> str:
    """Mostly without accents, and now and then misspelled, as speech recognition writes names."""
    if rng.random() < 0.8:
        name = anyascii(name)
    if len(name) > 4 and rng.random() < 0.06:
        at = rng.choice([at for at in range(1, len(name)) if name[at].isalpha()])
        name = (
            name[:at]
            + rng.choice(["", "a", "e", "i", "o", "y", "h", name[at] * 2])
            + name[at + 1 :]
        )
    return name
