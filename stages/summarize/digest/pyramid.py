"""PRIMERA's entity pyramid: what several documents mention, the most widely mentioned first.

How-to speech has few names and often no capitals, so any noun phrase can be an entity here.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from vidgist.stages.core.spelling import MASK
from vidgist.stages.summarize.digest.cluster_rouge import Documents, Place, cluster_rouge
from vidgist.stages.summarize.terms import is_content

Key = tuple[str, ...]
"""A phrase's words, without the endings that a plural changes."""

_WORD_OR_MARK = re.compile(r"\w+(?:['’.-]\w+)*|\S")
_POSSESSIVE = re.compile(r"['’]s$")
_BEFORE_A_NOUN = frozenset("the a an my your our their his its some these those each of".split())  # noqa: SIM905
_NOT_A_NOUN = re.compile(r".*(ally|[^ilp]ly|[^e]ed|['’]\w+)|[\d.-]+")
_VAGUE = """
amount area beginning bottom clip day difference eight end episode example expert five form four
front half hundred idea important left lesson matter middle million minute moment new nine number
order part person piece place problem process reason rest second seven show side six start step ten
third three top two type video week work world year first
"""
# A stemmer would go too far, and make one topic of "experience" and "experiment".
_ENDING = re.compile(r"(?<=...)(ies|es|(?<!s)s|e|y)$")
_VAGUE_KEYS = frozenset(_ENDING.sub("", word) for word in _VAGUE.split())
_LONGEST = 3


@dataclass(frozen=True, slots=True)
class Entity:
    key: Key
    name: str
    """Its usual spelling."""
    places: tuple[Place, ...]
    """The sentences that mention it."""
    documents: int


def entity_pyramid(documents: Documents) -> list[Entity]:
    """The names and noun phrases that two or more documents mention."""
    places: dict[Key, list[Place]] = {}
    as_noun: dict[Key, Counter[str]] = {}
    for number, document in enumerate(documents):
        for index, sentence in enumerate(document):
            for key, spelling, is_noun in _phrases(sentence):
                found = places.setdefault(key, [])
                if found[-1:] != [(number, index)]:
                    found.append((number, index))
                if is_noun:
                    as_noun.setdefault(key, Counter())[spelling] += 1
    entities = [
        Entity(key, spellings.most_common(1)[0][0], tuple(places[key]), count)
        for key, spellings in as_noun.items()
        # A verb follows "the" now and then, as in "the cut"; a noun does so often.
        if 5 * spellings.total() >= len(places[key])
        and (count := len({number for number, _ in places[key]})) > 1
    ]
    return sorted(entities, key=lambda e: (-e.documents, -len(e.places), -len(e.key)))


def select_sentences(documents: Documents, count: int) -> list[Place]:
    """Going down the pyramid, the best sentence for each entity; then the best of the rest.

    The `count` places are in the order of the documents.
    """
    scores = cluster_rouge(documents)

    def score(place: Place) -> float:
        return scores[place[0]][place[1]]

    ranked = [max(entity.places, key=score) for entity in entity_pyramid(documents)]
    everywhere = [(number, index) for number, row in enumerate(scores) for index in range(len(row))]
    ranked += sorted(everywhere, key=score, reverse=True)
    return sorted(list(dict.fromkeys(ranked))[:count])


def _phrases(sentence: str) -> Iterator[tuple[Key, str, bool]]:
    """Each run of up to three content words: its key, its spelling and if it reads as a noun."""
    words = [_POSSESSIVE.sub("", word) for word in _WORD_OR_MARK.findall(MASK.sub(".", sentence))]
    lower = [word.lower() for word in words]
    start = 0
    for end, word in enumerate([*lower, "."]):
        if word[0].isalnum() and is_content(word) and not _NOT_A_NOUN.fullmatch(word):
            continue
        keys = [_ENDING.sub("", part) for part in lower[start:end]]
        introduced = start > 0 and lower[start - 1] in _BEFORE_A_NOUN
        for first in range(start, end):
            for last in range(first, min(first + _LONGEST, end)):
                key = tuple(keys[first - start : last + 1 - start])
                if key[-1] not in _VAGUE_KEYS:
                    spelling = words[first : last + 1]
                    is_name = first > 0 and all(part[0].isupper() for part in spelling)
                    yield key, " ".join(spelling), is_name or (introduced and last == end - 1)
        start = end + 1
