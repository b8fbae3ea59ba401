"""Finds where a speaker changes inside text: "Name:", "[Name]", ">>" and dialogue dashes.

"Word:" alone proves nothing, so labels are judged against the whole document.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vidgist.stages.core.spelling import MASK
from vidgist.stages.ingest.markup import names_a_sound

_HEADINGS = re.compile(
    r"(?:(?:the|a|an|my|our|pro|quick|side|key|final|next|important|fun|bonus|main) )?"
    r"(?:step|note|tip|hint|warning|caution|example|exercise|chapter|part|section|lesson|rule"
    r"|number|option|method|problem|solution|result|reason|summary|conclusion|introduction|intro"
    r"|overview|update|edit|important|remember|reminder|ingredient|direction|instruction|tool"
    r"|material|title|subject|topic|date|time|location|source|agenda|attendee|participant|goal"
    r"|first|second|third|fourth|fifth|finally|next|then|now|again|also|so|but|and|okay|ok|well"
    r"|one|two|three|four|five|six|seven|eight|nine|ten|yes|no|look|listen|plus|translation"
    r"|error|input|output|definition|theorem|proof|fact|myth|day|week|phase|stage|level|figure"
    r"|table|slide|item|action item|point|takeaway|spoiler|spoiler alert|disclaimer|pro|con|case"
    r"|transcript|description|duration|email|phone|website|url|link|address|name|from|to|re|ps"
    r"|p\.s\.|nb|todo|tl;dr|fyi|bottom line|mistake|decision|status|task|question|answer|bonus"
    r""
    r"|break|recap|thing|idea|trick|secret|news|good news|bad news|today|here|usage|price|cost"
    r"|total)"
    r"s?(?: (?:#?\d+\w?|[a-z]|[ivx]+|one|two|three|four|five|six|seven|eight|nine|ten|number \w+))?"
)
_PARTICLES = r"van|von|der|den|de|del|della|da|di|du|la|le|bin|ibn|al|el|dos|and|&|\|"
_SENTENCE_WORDS = re.compile(r"\b(?:is|are|was|it|you|we|this|that|have|said|says|i)\b", re.I)
_CONVERSATION = re.compile(
    r"[?!]|\b(?:i|we|you|my|our|me|let's|hi|hello|hey|welcome|thanks|okay|yes|yeah|morning)\b", re.I
)
_ROLE = re.compile(r"(?i)(?:speaker|spk)[ _]?\w{1,2}|narrator|host|interviewer|\[Person \d+\]")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")

_LINE_START = r"^[^\S\n]*"
_AFTER_SENTENCE = r"(?<=[.?!…])[\"”']? +"
_MARK = re.compile(
    rf"(?:{_LINE_START}|(?<=\s))(?P<arrows>>>+)(?![=>])|{_LINE_START}(?P<bullet>[*•]) "
    rf"|{_LINE_START}(?P<dash>[-–—])(?=\s|[A-Z][a-z'’]|[A-Z]{{2}}|[IA] |[\[(\"“])"
    r"|(?<=[.?!…] )(?P<inner>[-–])(?= ?[A-Z][a-z'’ ])|(?<= )(?P<tagged>-)(?= ?\[[A-Z])",
    re.MULTILINE,
)
_LABEL = re.compile(
    r"[^\S\n]*(?:\*\*)?"
    r"(?:(?P<colon>[\w\[@](?:[^:\n?!*]|\*(?!\*)){0,69}?)(?:\*\*)? ?:(?:\*\*)?(?=\s|$)"
    r"|\[(?P<bracket>[^\[\]\n]{1,40})\](?=\s+\S))"
)
_OPENING = re.compile(rf"(?P<line>^)|{_AFTER_SENTENCE}", re.MULTILINE)


class Turn(NamedTuple):
    """The characters from `start` to `end` announce a speaker and are not speech."""

    start: int
    end: int
    speaker: str | None
    sure: bool = True


class _Label(NamedTuple):
    name: str
    end: int
    bracketed: bool


def looks_like_name(label: str) -> bool:
    if MASK.fullmatch(label):
        return label.startswith("[Person")
    words = _ASIDE.sub("", label).split()
    return (
        0 < len(words) <= 5
        and not _is_heading(" ".join(words))
        and words[0][0].isalpha()
        and all(_is_name_part(word) for word in words)
        and not (len(words) > 1 and _SENTENCE_WORDS.search(label) and words[-1] != "I")
    )


def _is_name_part(word: str) -> bool:
    if re.fullmatch(rf"{_PARTICLES}|#?\d+|-|(?:speaker|spk)_?\d*", word):
        return True
    return word[0].isalpha() and not word[0].islower()


def _is_heading(label: str) -> bool:
    return bool(_HEADINGS.fullmatch(label.lower()))


def _label_at(text: str, position: int) -> _Label | None:
    match = _LABEL.match(text, position)
    if not match:
        return None
    name = " ".join((match["colon"] or match["bracket"]).split())
    if match["bracket"] and (not name or names_a_sound(name) or MASK.fullmatch(f"[{name}]")):
        return None
    # "JOHN (laughing):" is JOHN.
    name = _ASIDE.sub(lambda aside: "" if names_a_sound(aside[0]) else aside[0], name).strip()
    return _Label(name, match.end(), bool(match["bracket"])) if name else None


def find_speakers(texts: Sequence[str]) -> frozenset[str]:
    """The labels in a document's cues or lines that name a speaker."""
    evidence = _Evidence()
    for index, text in enumerate(texts):
        if ":" in text or "[" in text:
            evidence.gather(text, "".join(texts[index + 1 : index + 2]), first=index == 0)
    named, leading = evidence.named, evidence.leading
    speakers = evidence.announced | {name for name, count in named.items() if count > 1}
    # A glossary or a list of ingredients has labels too, but each once, and nobody converses.
    if not speakers and not evidence.converses:
        return frozenset()
    speakers |= evidence.prominent
    if leading.total() > max(1, 0.7 * len(texts)):
        # Meeting software labels every cue, with whatever people typed as their name.
        speakers |= {name for name in leading if name in named or not _SENTENCE_WORDS.search(name)}
    if len(speakers) > 1 or (speakers and len(texts) < 20 * len(named)):
        established = max(named.values(), default=0) > 1
        speakers |= named.keys() - (evidence.doubtful if established else set())
    return frozenset(speakers)


class _Evidence:
    def __init__(self) -> None:
        self.leading: Counter[str] = Counter()
        """Labels of any shape that open a cue."""
        self.named: Counter[str] = Counter()
        """Labels shaped like a name that open a line or a sentence."""
        self.announced: set[str] = set()
        """Those that can be nothing but a speaker."""
        self.prominent: set[str] = set()
        """Those in capitals, or at the very start."""
        self.doubtful: set[str] = set()
        """Single words inside a paragraph, which count only if they recur."""
        self.converses = False

    def gather(self, text: str, following: str, *, first: bool) -> None:
        for mark in _MARK.finditer(text):
            label = _label_at(text, mark.end())
            if label and not mark["bullet"] and looks_like_name(label.name):
                self.named[label.name] += 1
                if mark["arrows"] or label.bracketed:
                    self.announced.add(label.name)
        for opening in _OPENING.finditer(text):
            if not (label := _label_at(text, opening.end())):
                continue
            speech = text[label.end : label.end + 200].strip() or following[:200]
            chatty = bool(_CONVERSATION.search(speech))
            if opening.end() == 0 and not label.bracketed and not _is_heading(label.name):
                self.leading[label.name] += 1
                self.converses |= chatty and self.leading[label.name] > 1
            starts_line = opening["line"] is not None
            if not looks_like_name(label.name) or not (starts_line or speech[:1].isupper()):
                continue
            if _ROLE.fullmatch(label.name):
                self.announced.add(label.name)
            elif speech[:1].isdigit() and not chatty:
                continue
            self.named[label.name] += 1
            if not starts_line and label.name.istitle() and " " not in label.name and not chatty:
                self.doubtful.add(label.name)
            if starts_line and not label.bracketed:
                self.converses |= chatty
                if (first and chatty) or (label.name.isupper() and not text.isupper()):
                    self.prominent.add(label.name)


def find_turns(text: str, speakers: frozenset[str]) -> Iterator[Turn]:
    openings = {match.end(): None for match in _OPENING.finditer(text)} if speakers else {}
    marks = {
        mark.start(mark.lastgroup or 0): mark
        for mark in _MARK.finditer(text)
        if not _is_shift_operator(mark)
    }
    reached = 0
    for position in sorted(openings.keys() | marks.keys()):
        if position < reached:
            continue
        mark = marks.get(position)
        label = _label_at(text, mark.end() if mark else position)
        if label and label.name in speakers:
            reached = label.end
            yield Turn(position, reached, label.name)
        elif mark:
            reached = mark.end()
            goes_on = text[reached : reached + 4].lstrip()[:1].islower()
            yield Turn(position, reached, None, sure=not (mark["dash"] and goes_on))


def _is_shift_operator(mark: re.Match[str]) -> bool:
    """As in "x >> 2" or "echo hi >> log.txt"."""
    if not mark["arrows"]:
        return False
    before = mark.string[max(mark.start("arrows") - 2, 0) : mark.start("arrows")]
    operand = re.match(
        r" ?(?:\d|[a-z]\b(?![' ][a-z]{2})|[~/$]|[a-z]\w{0,40}\.\w)",
        mark.string[mark.end() : mark.end() + 50],
    )
    return bool(operand and re.fullmatch(r"[\w)\"'] ", before))
