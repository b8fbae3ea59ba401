"""How a written sentence should read, and small mends that make it so."""

import re
from collections.abc import Iterable
from itertools import pairwise

from vidgist.stages.core.spelling import MASK, TITLES
from vidgist.stages.summarize.facts import REPORTING
from vidgist.stages.summarize.terms import GRAMMAR_WORDS, terms

_PERSONAL_WORDS = tuple("I me us we We my My our Our you You your Your".split())  # noqa: SIM905
_OUTSIDE_WORDS = ("user", "person", "author", "text", "transcript")

_REPORTING_VERBS = ("discuss", "explain", "demonstrate", "show", "describe", "argue", "review")
_SENTENCE = re.compile(
    r"\S.*?(?=[.!?])(?<!\b[A-Z])(?<!\bvs)(?<!\bv)(?<!\be\.g)(?<!\bi\.e)"
    + "".join(rf"(?<!\b{title.title()})" for title in sorted(TITLES))
    + r"[.!?][\"”]?(?= [A-Z\[\"“\d]|$)"
)
_LIST = re.compile(r"\n\s*(?:[-*•#]|\d+[.)])")
_GUESSED_ROLE = re.compile(
    r"^The (?:(?:vlogger|narrator|presenter|traveler)\b|(?:developer|participant|individual)"
    r"(?= (?:prefer|believe|find|think|recommend|suggest|express|like|dislike)s ))"
)
_QUOTED = re.compile(r"\"[^\"]*\"|“[^”]*”")
_ANNOUNCES = re.compile(
    r"\b(?:about|plans?|going|intends?) to (?:discuss|talk|introduce|cover|explain)\b"
    r"|\b(?:w(?:as|ere)|will be) (?:further )?(?:discussed|mentioned|explained)\b"
    r"|\bspeakers? thanks?\b|^The (?:question|discussion|recording|video) "
)
_FIRST_PERSON = re.compile(r"\b(I|me|us|[Mm]y|[Ww]e|[Oo]ur|[Ll]et['’]s)\b")
_LEANS_BACK = re.compile(
    r"(This|That|These|Those|It|He|She|They|However|Then|Which|Because"
    r"|For example|In this context|Similarly|(?:With|For) (?:all of )?th(?:is|at)(?=,)"
    r"|The (?:first|second|other) one)\b"
)


def reporting_verbs(subject: str) -> tuple[str, ...]:
    """Left to itself after "The speaker", a model goes on to guess who that is."""
    return tuple(conjugated(subject, verb) for verb in _REPORTING_VERBS)


def conjugated(subject: str, verb: str) -> str:
    return verb if subject.endswith("s") else verb + ("es" if verb.endswith("s") else "s")


def split_sentences(reply: str) -> list[str]:
    """The complete sentences before any list."""
    return _SENTENCE.findall(" ".join(_LIST.split(reply)[0].split()))


def unformatted(reply: str) -> str:
    """Without the headings, bold labels and opening line with which a server's model answers."""
    reply = re.sub(r"\*\*(?!Title)[^*\n]{1,40}(?::\*\*|\*\*:) *", "", reply).replace("**", "")
    return re.sub(r"\A(?:\s*(?:#(?!#* Title:).*|[^.\n]*:) *\n)+\s*", "", reply)


def split_prose(text: str) -> list[str]:
    """All of `text` as sentences, of which the last may be unfinished."""
    text = " ".join(text.split())
    ends = [0, *(match.end() for match in _SENTENCE.finditer(text)), len(text)]
    return [text[start:end].strip() for start, end in pairwise(ends) if start < end]


def has_sentences(count: int, reply: str) -> bool:
    # A full stop at the very end may yet turn out to be a decimal point.
    return bool(_LIST.search(reply)) or len(split_sentences(reply + "…")) >= count


def avoided_words(said: str) -> tuple[str, ...]:
    """Those that speak as or to someone, and a chat's words for its input unless they were said."""
    outside = (word for word in _OUTSIDE_WORDS if word not in said)
    return (*_PERSONAL_WORDS, *outside)


def own_words(text: str) -> tuple[str, ...]:
    """The words that a writer should keep to, with and without a capital."""
    words = {*re.findall(r"[\w'’]+", f"{text} speaker"), *GRAMMAR_WORDS}
    return tuple(sorted({form for w in words for form in (w, w.lower(), w.capitalize())}))


def tidy(sentence: str, several_speakers: bool, vocabulary: frozenset[str]) -> str:
    """`vocabulary` has the stems of the transcript."""
    sentence = re.sub(r"\[?\b[Pp]erson (\d+)\b\]?", r"[Person \1]", sentence)
    sentence = re.sub(
        r" ((of|in|from) (the|this) transcript|from (the )?beginning to end)\b", "", sentence
    )
    sentence = re.sub(
        r"^(?:Yes|No|So|Well|Also|Additionally|Furthermore|Overall), (\w)",
        lambda match: match[1].upper(),
        sentence,
    )
    sentence = re.sub(r"^The speaker, [^,]+,", "The speaker", sentence)
    sentence = re.sub(
        r"^It (?=(?:also )?(?:explains|covers|highlights) )", "The recording ", sentence
    )
    sentence = re.sub(r"\b([Tt]he) transcript\b(?! of)", r"\1 recording", sentence)
    if "user" not in vocabulary:
        sentence = re.sub(r"\b([Tt]he) user\b", r"\1 speaker", sentence)
    sentence = _GUESSED_ROLE.sub("The speaker", sentence)
    sentence = _without_guessed_gender(sentence, vocabulary)
    if several_speakers:
        sentence = re.sub(r"\bThe speaker\b", "One speaker", sentence)
        sentence = re.sub(r"\bthe speaker\b", "one speaker", sentence)
    return sentence


def _without_guessed_gender(sentence: str, vocabulary: frozenset[str]) -> str:
    sentence = re.sub(r"^(The speaker (?:also )?\w+) (?:his|her)\b", r"\1 their", sentence)
    for subject, possessive in (("he", "his"), ("she", "her")):
        # If the transcript never has these pronouns, they can only stand for its speaker.
        if vocabulary.isdisjoint({subject, possessive}):
            sentence = re.sub(rf"^{subject.title()}\b", "The speaker", sentence)
            sentence = re.sub(rf"\b{subject}\b", "the speaker", sentence)
            sentence = re.sub(
                rf"\b{possessive}(?= (\w+))",
                lambda match: "their" if terms(match[1]) or match[1] == "own" else match[0],
                sentence,
            )
    return sentence


def reads_well(sentence: str) -> bool:
    """Whether it is a plain statement that does not speak as "I" or "we"."""
    bare = _QUOTED.sub("", MASK.sub("", sentence))
    found = terms(sentence)
    is_garbled = re.search(r"[\[\]\"“”\ufffd…]|\*\*|<\|", bare) or len(set(found)) < 0.6 * len(
        found
    )
    return not (is_garbled or sentence.endswith("?") or _FIRST_PERSON.search(bare))


def only_announces(sentence: str) -> bool:
    return bool(_ANNOUNCES.search(sentence))


def stands_alone(sentence: str) -> bool:
    return reads_well(sentence) and not leans_back(sentence)


def leans_back(sentence: str) -> bool:
    """Whether it needs the sentence before it."""
    return bool(_LEANS_BACK.match(sentence))


def points_elsewhere(sentence: str) -> bool:
    return bool(re.search(r"\b(?:this|these|those|the (?:latter|former)|in question)\b", sentence))


def restates(sentence: str, earlier: Iterable[str]) -> bool:
    found = set(terms(sentence)) - REPORTING
    return len(found - set(terms(" ".join(earlier)))) <= len(found) / 4
