"""What a question asks about, apart from the words that only ask."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from vidgist.stages.core.errors import SettingsError
from vidgist.stages.core.spelling import MASK, TITLES
from vidgist.stages.summarize.terms import COMMON_WORDS, stem, tokens

LONGEST_QUESTION = 1000
"""In words."""

_ASKING = """
a about all an and any are as at away be been being but by can could did do does doing during for
from get give going had has have he here how i in is it its me my need of on or out over please she
should so some take that the their them there these they this those through to up us was we were
what when where which who why will with would you
basically big brief briefly entire few general generally important just key main mainly major more
most overall quick really short whole one two three sentence word
clip content course episode lecture lesson meeting playlist podcast recording series session talk
transcript tutorial video conversation presentation interview
everyone group member participant people person presenter speaker team teammate
cover describe discuss discussion explain happen know learn made make mention present said say
show shown speak spoke spoken sum summarise summarize summary taught teach tell think thought told
gist highlight idea message outline overview point purpose recap subject takeaway theme thing
tl dr tldr topic concerning regarding according towards opinion view comment
advice conclude conclusion detail instruction outcome step tip
"""
_ASKING_STEMS = frozenset(map(stem, _ASKING.split()))

# These name a kind of answer, which a recording can give without ever using the word.
_KINDS = """
action advise agree agreement answer argue attitude avoid believe benefit concern consensus decide
decision disagree equipment example ingredient issue item material method mistake plan problem
proposal propose reason recommend recommendation respond response result solution suggest
suggestion supplies tool
"""
_KIND_STEMS = frozenset(map(stem, _KINDS.split()))

_PERSON = re.compile(r"\[?\bperson (\d+)\b\]?", re.IGNORECASE)
_SPELLED = re.compile(r"\b(?:[A-Z][._]){2,}")


@dataclass(frozen=True, slots=True)
class Question:
    subject: dict[str, str]
    """The stems of the words that say what it is about, each with its spelling."""
    kinds: dict[str, str]
    """Likewise for words such as "decision" and "tips"."""
    speakers: frozenset[str]

    @property
    def words(self) -> dict[str, str]:
        return self.subject | self.kinds


def search_words(text: str) -> list[str]:
    """As `tokens`, but a person's label is a word, and so is a spelled acronym such as U.S.B."""
    text = _PERSON.sub(r"person\1", text)
    return tokens(_SPELLED.sub(lambda letters: letters[0][::2], text))


def read_question(query: str, speakers: Iterable[str]) -> Question:
    words = search_words(query)
    if not words and not MASK.search(query):
        raise SettingsError("The query holds no words.")
    if len(words) > LONGEST_QUESTION:
        raise SettingsError(f"The query is longer than {LONGEST_QUESTION} words.")
    named = {speaker: places for speaker in speakers if (places := _naming(speaker, words))}
    in_names = set().union(*named.values())
    words = [word for place, word in enumerate(words) if place not in in_names]
    telling = [word for word in words if stem(word) not in _ASKING_STEMS]
    # A common word is the subject only for want of another, as in "What is love?"
    telling = [word for word in telling if word not in COMMON_WORDS and len(word) > 1] or telling
    spellings = {stem(word): word for word in telling}
    return Question(
        {term: word for term, word in spellings.items() if term not in _KIND_STEMS},
        {term: word for term, word in spellings.items() if term in _KIND_STEMS},
        frozenset(named),
    )


def _naming(speaker: str, words: list[str]) -> set[int]:
    """The places in `words` of a speaker's one-word name, or of two words of a longer one."""
    name = [word for word in search_words(speaker.partition("(")[0]) if word not in TITLES]
    if len(name) == 1:
        is_name = stem(name[0]) not in _ASKING_STEMS
        return {place for place, word in enumerate(words) if is_name and word == name[0]}
    pairs = set(pairwise(name))
    starts = [place for place, pair in enumerate(pairwise(words)) if pair in pairs]
    return {start + step for start in starts for step in (0, 1)}
