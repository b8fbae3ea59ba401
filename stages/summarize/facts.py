"""What a written sentence may not make up: numbers, names, code, roles, genders and causes."""

import re
from collections.abc import Iterable, Sequence

from text_to_num import alpha2digit

from vidgist.stages.core.spelling import MASK
from vidgist.stages.summarize.terms import COMMON_WORDS, is_content, stem, terms, tokens

_REPORTING = """
speaker discuss explain demonstrate show describe argue share present introduce review announce
recommend mention emphasize importance focus include main point recording process involve method
additionally suggest note highlight address cover conclude advise state contend provide express
finally furthermore overall key various several specifically particularly discussion topic
learn group team meeting
"""
REPORTING = frozenset(terms(_REPORTING))
"""The stems with which a summary talks about a recording. They claim nothing themselves."""

_NEUTRAL = """
issue potential challenge benefit concept related regarding aspect ability role usage example
detail option plan experience allow enable indicate display contain feature function user task
understand depend require ensure help create perform offer consider utilize represent refer found
current common quick easy simple effective proper specify specific certain multiple significant
based following upcoming recent approach technique tip purpose type order particular expect aim
status goal begin secure possible numerous
"""
NEUTRAL = REPORTING.union(terms(_NEUTRAL), map(stem, COMMON_WORDS))
"""Stems that any paraphrase may bring."""

_ROOT_LETTERS = 6
_ROLES = """
author writer narrator host presenter expert specialist professional instructor teacher professor
lecturer student chef doctor nurse scientist researcher engineer developer manager founder owner
director president senator lawyer judge coach artist stylist enthusiast blogger vlogger youtuber
journalist guest assistant friend colleague partner man woman boy girl lady husband wife mother
father son daughter brother sister boyfriend girlfriend
"""
_ROLE_WORDS = frozenset(f"{role}{ending}" for role in _ROLES.split() for ending in ("", "s"))
_GENDERS = ({"he", "him", "his", "himself"}, {"she", "her", "hers", "herself"})
# A sentence may use a word on the left only if its evidence has one on the right.
_STRONG_WORDS = tuple(
    (re.compile(rf"\b({written})\b", re.IGNORECASE), re.compile(rf"\b({said})\b", re.IGNORECASE))
    for written, said in (
        (
            r"because|due to|caus(e[sd]?|ing)|lead(s|ing)? to|led to|result(s|ed|ing)? in",
            r"because|due|caus\w+|leads?|leading|led|result\w*|therefore|so|since|why|reason|means",
        ),
        (
            r"decide[sd]?|decision|agree[sd]?|agreement|approve[sd]?|resolved",
            r"decid\w+|decision|agree\w*|approv\w+|resolved?|settled|go(ing)? (with|for)|passe[sd]",
        ),
        (
            r"importance|need for|essential|crucial",
            r"importan\w+|need\w*|should|must|sure|key|essential|crucial|(ha(ve|s)|wants?) to",
        ),
        (r"not|no|never|cannot|\w+n['’]t", r"no\w*|never|cannot|\w+n['’]t|without|avoid\w*"),
    )
)
_NUMBER_OR_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")
_NUMBERED_NAME = re.compile(r"\b[A-Z]\w+ \d+\.\d+\b|\b[A-Z]{2,} \d+\b")
"""As in "Python 3.7 adds": nothing is counted, so a word is put where the unit would be."""
_NAME = re.compile(r"\b[A-Z]\w+ \d+(?:\.\d+)*\b|(?<=[ (])[A-Z]\w+")
_LARGE = frozenset({"dozen", "dozens", "hundreds", "thousands", "millions", "billions", "trillion"})
_OTHER_UNITS = frozenset({"percent", "feet", "year", "month", "week", "day", "hour", "minute"})
_UNIT_REACH = 3


def figures(text: str) -> list[str]:
    """The words of `text` with its numbers in digits, so that "sixteen" and "16" are the same."""
    text = re.sub(r"(?<=\d),(?=\d{3})", "", MASK.sub(" ", text).lower().replace("%", " percent"))
    text = re.sub(r"\$([\d.]*\d(?: \w+illion)?)", r"\1 dollars", text).replace("-", " ")
    text = re.sub(r"\ba (?=hundred|thousand|[mb]illion)", "one ", text)
    return _NUMBER_OR_WORD.findall(alpha2digit(text, "en", threshold=0))


def claims(text: str) -> set[str]:
    """Everything in `text` that needs support: content stems, numbers and labels."""
    words = figures(text.replace("n't", " ").replace("n’t", " "))
    return {stem(word) for word in words if is_content(word)} | set(MASK.findall(text))


def details(sentence: str) -> set[str]:
    """The claims that a passage may leave to an earlier one: names and their version numbers."""
    return claims(" ".join(_NAME.findall(MASK.sub("", sentence))))


def roots(stems: Iterable[str]) -> set[str]:
    """Enough of each stem for "psychology" to pass where "psychologists" was said."""
    return {stem[:_ROOT_LETTERS] if stem.isalpha() else stem for stem in stems}


def invents(sentence: str, evidence: Sequence[str], vocabulary: frozenset[str]) -> bool:
    """Whether `sentence` has a detail that `evidence` lacks.

    `vocabulary` has the stems of the whole transcript, in which a name or role may be anywhere.
    """
    source = " ".join(evidence)
    said, written = set(tokens(source)), set(tokens(sentence))
    return (
        any(label not in source for label in MASK.findall(sentence))
        or any(written & forms and not said & forms for forms in _GENDERS)
        or any(stem(role) not in vocabulary for role in written & _ROLE_WORDS)
        or any(code.lower() not in source.lower() for code in _literals(sentence))
        or any(strong.search(sentence) and not cue.search(source) for strong, cue in _STRONG_WORDS)
        or any(stem(name) not in vocabulary for name in _names(sentence))
        or not _numbers_agree(
            figures(_NUMBERED_NAME.sub(r"\g<0> and", sentence)),
            [figures(passage) for passage in evidence],
        )
    )


def _literals(sentence: str) -> list[str]:
    """What a reader might type or cite: flags, file names, identifiers and quotations."""
    quoted = (text.strip(".,") for text in re.findall(r'["`]([^"`]+)["`]', sentence))
    words = (word for text in quoted for word in re.findall(r"[\w.-]*\w", text))
    return [*words, *re.findall(r"(?<!\S)--?[a-z]\w*|\b[A-Za-z]\w+[._][a-z]\w+", sentence)]


def _names(sentence: str) -> list[str]:
    """The capitalized words, in lower case. A first word counts unless it plainly is no name."""
    first, *others = re.findall(r"[^\W_]+", MASK.sub("a", sentence)) or [""]
    names = [word.lower() for word in others if word != word.lower()]
    first = first.lower()
    is_plain = first in COMMON_WORDS or stem(first) in NEUTRAL or first.endswith(("ly", "ing"))
    return names if is_plain else [first, *names]


def _is_unit(word: str) -> bool:
    """In "COVID-19 pandemic" nothing is counted, so only plurals and the like qualify."""
    return is_content(word) and (word.endswith("s") or word in _OTHER_UNITS or word[0].isdigit())


def _numbers_agree(written: Sequence[str], evidence: Sequence[Sequence[str]]) -> bool:
    """Each number must have been said, and close to the word that it counts."""
    for position, number in enumerate(written):
        if not number[0].isdigit() and number not in _LARGE:
            continue
        unit = {stem(word) for word in written[position + 1 : position + 2] if _is_unit(word)}
        if number == "1" and not unit:  # as in "one of them"
            continue
        if not any(
            unit <= set(map(stem, said[max(at - _UNIT_REACH, 0) : at + _UNIT_REACH + 1]))
            for said in evidence
            for at, word in enumerate(said)
            if word == number
        ):
            return False
    return True
