"""Tells a historical figure under discussion, or a term named after one, from a private person."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

from vidgist.stages.anonymize.mentions import Mention
from vidgist.stages.anonymize.passage import STEM_LENGTH, Passage, keys_of
from vidgist.stages.anonymize.patterns import any_case, any_of
from vidgist.stages.anonymize.people import Name, Person
from vidgist.stages.anonymize.presence import takes_part

_HERE = Path(__file__).parent
_TOPIC_DENSITY = 0.006
_CONTEXT_ATOMS = 60
_EVIDENCE_NEEDED = {(True, False): 1, (True, True): 2, (False, False): 2, (False, True): 3}
"""Telling words nearby, by whether the name is given in full and whether it is a common one."""

_SCHOLARLY_WORD = any_of("""
    theor(?:y|ies|i[sz]ed), centur(?:y|ies), 1\\d\\d\\ds?, b\\.?c, ancient, believed, argued,
    proposed, discover(?:ed|y), invented, coined, famous(?:ly)?, histor\\w+, philosoph\\w+, died,
    born, pondered, pioneer\\w*, described, wrote, founded, formulated, studied, published,
    observed, painted,
    invaded, conquered, ruled, composed
""")
_SCHOLARLY = any_case(rf"\b{_SCHOLARLY_WORD}\b")
_RESULT = any_case(
    r"(?:['’]s?)? (?:theorem|lemma|conjecture|paradox|transform|inequality|\w+ law)\b"
)
_DETERMINER = any_case(r"\b(?:an?|the|your|my|this|that|some|these|of|\d\w*)(?: [\w-]+){0,2} $")


class Figure(NamedTuple):
    is_full: bool
    """This is the whole name, rather than a surname."""
    is_common: bool
    """Many living people have this name."""
    topics: frozenset[str]
    """The stems of words that come up when this figure is discussed."""


@cache
def _figures() -> dict[Name, list[Figure]]:
    figures = defaultdict(list)
    for line in (_HERE / "figures.tsv").read_text("utf-8").splitlines():
        names, topics = line.split("\t")
        for name in names.split("|"):
            figure = Figure(
                " " in name or " " not in names, name.endswith("*"), frozenset(topics.split())
            )
            figures[tuple(name.rstrip("*").split())].append(figure)
    return dict(figures)


@cache
def _terms() -> frozenset[str]:
    return frozenset((_HERE / "eponyms.txt").read_text("utf-8").splitlines())


def is_historical(person: Person) -> bool:
    """On the list, and talked about as the listed person would be."""
    name = _without_initials(person.name)
    figures = _figures().get(name) or _figures().get(name[:1] + name[-1:])
    if not figures or not person.mentions or takes_part(person):
        return False
    stems: set[str] = set()
    scholarly: set[str] = set()
    for mention in person.mentions:
        start, stop = max(mention.first - _CONTEXT_ATOMS, 0), mention.stop + _CONTEXT_ATOMS
        around = mention.passage.atoms[start:stop]
        stems.update(atom.key[:STEM_LENGTH] for atom in around if atom.key not in name)
        scholarly.update(_SCHOLARLY.findall(f"{mention.before(60)} {mention.after(60)}".lower()))
    is_doer = any(_SCHOLARLY.match(mention.after(30).lstrip()) for mention in person.mentions)
    for figure in figures:
        on_topic = len(stems & figure.topics)
        evidence = on_topic + min(len(scholarly), 1 if figure.is_common else 2)
        evidence += is_doer and len(figures) == 1 and (on_topic > 0 or not figure.is_common)
        evidence += 2 * _is_about(person.mentions[0].passage, figure.topics)
        if evidence >= _EVIDENCE_NEEDED[figure.is_full, figure.is_common]:
            return True
    return False


def _is_about(passage: Passage, topics: frozenset[str]) -> bool:
    """In a lecture on the figure's field, a passing mention needs no evidence of its own."""
    counts = [count for topic in topics if (count := passage.stems[topic])]
    return len(counts) >= 4 and sum(counts) >= _TOPIC_DENSITY * len(passage.atoms)


def names_figure(mention: Mention, person: Person) -> bool:
    """Beside Charles Darwin, a bare "Charles" or a "Darvin" may well be someone else."""
    listed = _figures().get(_without_initials(mention.keys), [])
    return mention.keys[-1] == person.name[-1] or any(not figure.is_common for figure in listed)


def _without_initials(name: Name) -> Name:
    return tuple(
        key for key in name if len(key) > 2 or (len(key) == 2 and set(key) & set("aeiouy"))
    )


def is_named_thing(mention: Mention, person: Person) -> bool:
    """As in "Allen key" and "Bayes' theorem", but not "give Allen keys, as Allen has none"."""
    if not _starts_term(mention):
        return False
    is_alone = not person.speaks and all(map(_starts_term, person.mentions))
    return is_alone or mention.after(1) in "'’" or bool(_DETERMINER.search(mention.before(30)))


def _starts_term(mention: Mention) -> bool:
    if not re.match(r"(?:['’]s?)?[ -]\w", mention.after(4)):
        return False
    following = keys_of(mention.after(40))
    phrases = (" ".join(mention.keys + following[:count]) for count in (1, 2, 3))
    return any(
        phrase in _terms() or phrase.removesuffix("s") in _terms() for phrase in phrases
    ) or (mention.keys in _figures() and _RESULT.match(mention.after(40)) is not None)
