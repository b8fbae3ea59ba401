"""Decides which atoms name a person, weighing every occurrence of a word together."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import fmean

from rapidfuzz import fuzz, process

from vidgist.stages.anonymize.passage import Passage, is_mostly_a_word, is_ordinary
from vidgist.stages.core.spelling import CODE, TITLES

# A missed name costs far more than a masked word, so the bars are low.
_FOUND = 0.12
CERTAIN = 0.9
_OFTEN = 3
_SUPPORTED = 0.04
"""Enough for a word beside a name, or one that is a name elsewhere or is spelled like one."""
SIMILAR = 80

_NEVER = TITLES | set(
    re.findall(
        r"\w+",
        "a an and or the of to in on at for from with by is was are i we you he she it they my our "
        "this that here hi hey hello thanks thank okay ok um uh yeah yes oh today "
        "mister miss madam sir lady lord doctor professor president chef speaker com org www "
        "http https",
    )
)
_PARTICLE = re.compile(r"van|von|der|den|de|del|della|di|da|dos|du|la|le|el|al|bin|ibn|ben|st|\w")
_NAME_FOLLOWS = re.compile(r"(?:\bmy name(?: is|'s|’s)|\b(?:mr|mrs)\.?) $", re.IGNORECASE)
_INITIAL_OR_SUFFIX = re.compile("[B-HJ-Z]|[JjSs]r|II|III|IV|VI{1,3}")


@dataclass(frozen=True, slots=True)
class Mention:
    passage: Passage
    first: int
    stop: int

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(atom.key for atom in self.passage.atoms[self.first : self.stop])

    @property
    def span(self) -> tuple[int, int]:
        return self.passage.atoms[self.first].start, self.passage.atoms[self.stop - 1].end

    @property
    def text(self) -> str:
        return self.passage.text[slice(*self.span)]

    def before(self, characters: int) -> str:
        return self.passage.text[max(self.span[0] - characters, 0) : self.span[0]]

    def after(self, characters: int) -> str:
        return self.passage.text[self.span[1] : self.span[1] + characters]


def find_mentions(passages: Sequence[Passage], known: Collection[tuple[str, ...]]) -> list[Mention]:
    """Every mention of a person, in order. `known` holds names from elsewhere, as keys."""
    chances: dict[str, list[float]] = defaultdict(list)
    for passage in passages:
        for atom, chance in zip(passage.atoms, passage.person, strict=True):
            chances[atom.key].append(chance)
    believed = {key for key, seen in chances.items() if _is_believed(key, seen)}
    flags = [_first_sight(passage, believed) for passage in passages]
    names = {*known, *(mention.keys for mention in chain(*map(runs, passages, flags)))}
    spread = _Spread(names)
    for passage, flagged in zip(passages, flags, strict=True):
        spread.over(passage, flagged)
        _widen(passage, flagged)
    return list(chain(*map(runs, passages, flags)))


def _is_believed(key: str, chances: list[float]) -> bool:
    """One doubtful hit among many plain uses must not mask a recording's topic throughout."""
    if len(chances) < _OFTEN or fmean(chances) >= 2 * _FOUND:
        return max(chances) >= _FOUND
    # An everyday word is masked only where it looks like a name, so less is at stake.
    return max(chances) >= (0.5 if is_ordinary(key) else CERTAIN)


def _first_sight(passage: Passage, believed: set[str]) -> list[bool]:
    flagged = []
    for atom, chance in zip(passage.atoms, passage.person, strict=True):
        is_name = chance >= (_FOUND if len(atom.key) > 1 else CERTAIN) and atom.key in believed
        if not is_name and (chance >= _SUPPORTED or not is_ordinary(atom.key)):
            is_name = bool(_NAME_FOLLOWS.search(passage.text, max(atom.start - 12, 0), atom.start))
        # "An" and "He" are names too, when the tagger has no doubt.
        is_short_name = chance >= CERTAIN and atom.key in ("an", "he", "to", "you", "oh", "in")
        flagged.append(is_name and (atom.key not in _NEVER or is_short_name))
    _widen(passage, flagged)
    return flagged


def _widen(passage: Passage, flagged: list[bool]) -> None:
    """Take in the doubtful parts of a name, its initials and its particles."""
    for at in [at for at, is_name in enumerate(flagged) if is_name]:
        for step in (1, -1):
            particles: list[int] = []
            next_to = at + step
            while passage.adjoins(max(next_to, next_to - step)) and abs(next_to - at) <= 3:
                atom = passage.atoms[next_to]
                bar = _SUPPORTED * (3 if is_mostly_a_word(atom.key) else 0.25)
                is_likely = passage.person[next_to] >= bar and atom.key not in _NEVER
                if flagged[next_to] or is_likely or _INITIAL_OR_SUFFIX.fullmatch(atom.text):
                    for part in (*particles, next_to):
                        flagged[part] = True
                elif _PARTICLE.fullmatch(atom.key) and (
                    atom.key not in "ai" or passage.text.startswith(".", atom.end)
                ):
                    particles.append(next_to)
                else:
                    break
                next_to += step


class _Spread:
    """Carries the names that were found once to wherever else they stand."""

    def __init__(self, names: Collection[tuple[str, ...]]) -> None:
        self._keys = {key for name in names for key in name if len(key) > 1} - _NEVER
        self._rare = sorted(key for key in self._keys if len(key) > 3 and not is_ordinary(key))
        self._pairs = {name[at : at + 2] for name in names for at in range(len(name) - 1)}
        self._joined = {name[0] + name[-1] for name in names if len(name) > 1}

    def over(self, passage: Passage, flagged: list[bool]) -> None:
        for at, atom in enumerate(passage.atoms):
            if passage.adjoins(at) and (passage.atoms[at - 1].key, atom.key) in self._pairs:
                flagged[at - 1] = flagged[at] = True
            elif not flagged[at] and self._keys:
                flagged[at] = self._is_name(passage, at)

    def _is_name(self, passage: Passage, at: int) -> bool:
        atom, chance = passage.atoms[at], passage.person[at]
        if is_ordinary(atom.key):
            stands_out = atom.text.istitle() and atom.word not in passage.sentence_starts
            bar = _SUPPORTED / (2 if is_mostly_a_word(atom.key) and not stands_out else 40)
            return atom.key in self._keys and chance >= bar
        if atom.key in self._keys or atom.key in self._joined:
            return True
        if CODE.search(passage.words[atom.word]):  # As in samriveratiles.com.
            return any(key in atom.key for key in self._joined) or any(
                atom.key.startswith(key) or (len(key) > 4 and atom.key.endswith(key))
                for key in self._rare
            )
        if atom.key.endswith("s") and atom.key[:-1] in self._rare:
            return True
        return chance >= _SUPPORTED / 2 and bool(
            process.extractOne(atom.key, self._rare, scorer=fuzz.ratio, score_cutoff=SIMILAR)
        )


def runs(passage: Passage, flagged: list[bool]) -> Iterator[Mention]:
    """The flagged atoms, joined where they stand side by side."""
    first = 0
    for at in (at for at, is_name in enumerate(flagged) if is_name):
        if not (passage.adjoins(at) and flagged[at - 1]):
            first = at
        if not (passage.adjoins(at + 1) and flagged[at + 1]):
            yield Mention(passage, first, at + 1)
