"""Chapter titles: what the writer is asked, and whether its reply will do."""

import re
from collections import Counter
from collections.abc import Sequence

from vidgist.stages.summarize.chapters import Section
from vidgist.stages.summarize.clauses import named_topic
from vidgist.stages.summarize.facts import NEUTRAL, claims, roots
from vidgist.stages.summarize.faithfulness import Checker
from vidgist.stages.summarize.request import Request
from vidgist.stages.summarize.selection import best
from vidgist.stages.summarize.terms import terms

_INSTRUCTION = "Name the topic of the text in a plain phrase of two to six of its own words."
_EXAMPLE = (
    "The speaker explains how a hive is wrapped for the winter.\nKeywords: frost, hive, straw",
    'Topic: "Wrapping a hive for winter"',
)
_OPENING = 'Topic: "'
_TITLE = re.compile(r'(?:Topic: )?+"?+([^"\n…]*?)[.,]?(?:["\n]|:\s)')
_QUALIFIER = re.compile(r",? (?:in|for|with|using|during|among|on|at|and|by|-|particularly) ")
_LONGEST = 7
_GENERAL = NEUTRAL | set(
    terms(
        "introduction overview understanding basics update example issue role impact plan tips "
        "benefits challenges comparison concept analysis development implementation progress"
    )
)


def title_request(section: Section, notes: Sequence[str]) -> Request:
    """From what was written about the chapter, or else from its best sentences."""
    said = notes or [candidate.passage.text for candidate in best(section.candidates, 3)]
    text = f"{' '.join(said)}\nKeywords: {', '.join(section.keyphrases)}"
    return Request(
        _INSTRUCTION, text, _OPENING, 20, lambda r: bool(_TITLE.match(r)), examples=(_EXAMPLE,)
    )


def checked_title(reply: str, section: Section, checker: Checker) -> str | None:
    """The title in `reply`, if it is made of the chapter's own words. Only names have capitals.

    One word in three may come from elsewhere in the transcript. A title that fails, or runs
    long, is cut back.
    """
    match = _TITLE.match(f"{reply}\n")
    # A label is not worth a title, and one that lost its brackets would escape notice.
    if not match or re.search(r"[\[\]]|\bperson \d|^the speaker", match[1], re.IGNORECASE):
        return None
    said = [candidate.passage.text for candidate in section.candidates]
    own, others = roots(claims(" ".join(said))), roots(checker.vocabulary)
    whole = match[1].strip()
    cuts = reversed([cut.start() for cut in _QUALIFIER.finditer(whole)])
    titles = [whole, *(whole[:cut] for cut in cuts if len(terms(whole[:cut])) > 1)]
    titles = [title for title in titles if " between " not in title or " and " in title]
    titles.sort(key=lambda title: len(title.split()) > _LONGEST)
    spellings = Counter(word for text in said for word in re.findall(r"\w+", text)[1:])

    def respell(word: re.Match[str]) -> str:
        is_name = spellings[word[0]] > spellings[word[0].lower()] or not word[0].istitle()
        return word[0] if is_name else word[0].lower()

    grounded = (re.sub(r"\w+", respell, t) for t in titles if _is_grounded(t, own, others))
    return next((t for t in grounded if checker.supports(f"The speaker discusses {t}.")), None)


def title_from_gist(gist: str, section: Section) -> str | None:
    """The topic that a checked gist names, if that is short and has one of the key phrases."""
    topic = named_topic(gist)
    is_telling = not set(terms(topic)).isdisjoint(terms(" ".join(section.keyphrases)))
    return topic if is_telling and len(topic.split()) <= _LONGEST + 3 and "[" not in topic else None


def _is_grounded(title: str, own: set[str], others: set[str]) -> bool:
    wanted = roots(claims(title) - _GENERAL)
    borrowed = wanted - own
    stutters = len(terms(title)) > len(set(terms(title)))
    return bool(wanted) and len(borrowed) <= len(wanted) / 3 and borrowed <= others and not stutters
