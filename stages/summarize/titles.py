"""Whether a written title will do for its chapter."""

import re
from collections import Counter
from collections.abc import Sequence

from vidgist.stages.summarize.cues import ORDER
from vidgist.stages.summarize.facts import NEUTRAL, claims, invents, roots
from vidgist.stages.summarize.faithfulness import Checker
from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.terms import terms

_TITLE = re.compile(r'[*#\s]*+(?:Title:)?+[*\s]*+"?+([^"\n…*]*?)[.,]?(?:["\n*]|:\s)')
_INNER_QUOTES = re.compile(r'(?<=\w )"([^"\n]+)"')
_PREAMBLE = re.compile(
    r"^(?:Understanding|Exploring|Discussi(?:ng|on o[nf])|Overview of|Importance of) (?:the )?"
)
_QUALIFIER = re.compile(r",? (?:in|for|with|using|during|among|on|at|and|by|-|particularly) ")
_NEEDS_TWO = re.compile(r"\b(?:between|comparing|comparison)\b(?!.* and )", re.IGNORECASE)
_SAYS_SOMETHING = re.compile(
    r"[?!]|\b(?:is|are|was|were|has|have|do|does|did|must|can|will|should|focuses)\b|[^e]ed$",
    re.IGNORECASE,
)
_LONGEST = 7
_GENERAL = NEUTRAL | set(
    terms(
        "introduction overview understanding basics update example issue role impact plan tips "
        "benefits challenges comparison concept analysis development implementation progress "
        "launch enhancements highlights transition interpretation application strategy limitations "
        "evolution improvements"
    )
)


def checked_title(reply: str, passages: Sequence[Passage], checker: Checker) -> str | None:
    """The title in `reply`, if it is made of the chapter's own words. Only names have capitals.

    Every second word may come from elsewhere in the transcript; with more, or with new ones, the
    entailment model must agree. A title that fails, or runs long, is cut back.
    """
    match = _TITLE.match(_INNER_QUOTES.sub(r"\1", reply) + "\n")
    # A label is not worth a title, and one that lost its brackets would escape notice.
    if not match or re.search(r"[\[\]]|\bperson \d|^the speaker", match[1], re.IGNORECASE):
        return None
    said = [passage.text for passage in passages]
    own, others = roots(claims(" ".join(said))), roots(checker.vocabulary)
    whole = _PREAMBLE.sub("", match[1].strip())
    cuts = reversed([cut.start() for cut in _QUALIFIER.finditer(whole)])
    titles = [whole, *(whole[:cut] for cut in cuts if len(terms(whole[:cut])) > 1)]
    titles = [title for title in titles if title == whole or not _NEEDS_TWO.search(title)]
    titles.sort(key=lambda title: len(title.split()) > _LONGEST)
    spellings = Counter(word for text in said for word in re.findall(r"\w+", text)[1:])

    def respell(word: re.Match[str]) -> str:
        is_name = spellings[word[0]] > spellings[word[0].lower()] or not word[0].istitle()
        return word[0] if is_name else word[0].lower()

    for title in titles:
        wanted = roots(claims(title) - _GENERAL)
        stutters = len(terms(title)) > 1.4 * len(set(terms(title)))
        if stutters or wanted.isdisjoint(own):
            continue
        title = re.sub(r"\w+", respell, title)
        is_plain = wanted <= own | others and len(wanted - own) <= len(wanted) / 2
        is_made_up = invents(f"The speaker discusses {title}.", said, checker.vocabulary)
        if not is_made_up and (is_plain or checker.is_about(title)):
            return title
    return None


def is_noun_phrase(title: str) -> bool:
    """Whether it can stand in a sentence as a topic, which "glue must dry" cannot."""
    is_order = ORDER.match(title) and re.match(r"\w+ (?:the|an?|your) ", title)
    return bool(title) and not is_order and not _SAYS_SOMETHING.search(title)
