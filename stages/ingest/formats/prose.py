"""Plain text, with or without times: a transcript panel, a meeting export, notes."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from vidgist.stages.core.spelling import MASK
from vidgist.stages.core.transcript import Seconds
from vidgist.stages.ingest.cues import CLOCK, Cue, Piece, clock_seconds, likely_end
from vidgist.stages.ingest.markup import plain
from vidgist.stages.ingest.speakers import looks_like_name

_STAMP = rf"[\[(]?(?P<start>{CLOCK})(?: ?[-–] ?(?P<end>{CLOCK}))?[\])]?"
# YouTube's panel repeats each time in words, for screen readers, and it is copied along.
_SPOKEN_TIME = r"(?:\d+ hours?(?:, )?)?(?:\d+ minutes?(?:, )?)?(?:\d+ seconds?)?"
_TIME_FIRST = re.compile(
    rf"{_STAMP}(?:(?P<spoken>(?=\d){_SPOKEN_TIME})(?<!\d)|(?<=[\])])|:?(?:\s|$))"
    r"(?!\s*(?i:[ap]\.?m\b|o'clock))\s*(?:[-–|:](?: |$))?(?P<text>.*)"
)
_NAME_FIRST = re.compile(
    rf"(?P<name>[^\s\d][^:]{{0,60}}?)(?: ?[-–|•])?\s+{_STAMP}(?:(?::|(?<=[\])]))\s*(?P<text>.*))?"
)
_EVENT = re.compile(r".{1,60} (?:(?:started|stopped) transcription|(?:joined|left) the meeting)")
_SENTENCE_END = re.compile(r"(?<![.…])[.?!][\"'”’)\]]*$")
_ABBREVIATION = re.compile(
    r"(?i)(?:^|[\s(])(?:(?:[a-z]\.){1,4}|(?:mrs?|ms|mx|dr|prof|st|mt|vs|etc|jr|sr|inc|ltd|co|no|fig"
    r"|approx|gen|sen|rep|gov|rev|capt|lt|col|sgt|dept|ave|ph\.d|cf|al|vol|\d\d?)\.)$"
)
_LIST_ITEM = re.compile(r"[-*•] |\d{1,2}[.)] ")
_HEADING_MARK = re.compile(r"#{1,6} +")


@dataclass(slots=True)
class _Line:
    text: str
    after_blank: bool = False
    start: Seconds | None = None
    end: Seconds | None = None
    speaker: str | None = None


def parse_prose(text: str) -> list[Cue]:
    lines, after_blank = [], False
    for raw in plain(text).splitlines():
        if stripped := " ".join(raw.split()):
            lines.append(_Line(stripped, after_blank))
        after_blank = not stripped
    timed = _under_speaker_headings(lines) or _under_times(lines)
    return _timed_cues(timed) if timed else _untimed_cues(lines)


def _under_speaker_headings(lines: list[_Line]) -> list[_Line]:
    """Otter, Teams and Rev write "Name 0:03" above or before each turn."""
    matches = {i: m for i, line in enumerate(lines) if (m := _NAME_FIRST.fullmatch(line.text))}
    counts = Counter(match["name"] for match in matches.values())
    names = {name for name in counts if looks_like_name(_unbracketed(name))}
    if names:
        names |= {name for name, count in counts.items() if count > 1 or len(name.split()) == 1}
    headings = {index: match for index, match in matches.items() if match["name"] in names}
    # A list of chapters has the same shape, but nothing is said under its lines.
    spoken = sum(
        bool(match["text"]) or (index + 1 < len(lines) and index + 1 not in headings)
        for index, match in headings.items()
    )
    if spoken <= len(headings) / 2 or (len(headings) == 1 and 0 not in headings):
        return []
    if not _mostly_rising([clock_seconds(match["start"]) for match in headings.values()]):
        return []
    turns = []
    for index, line in enumerate(lines):
        if match := headings.get(index):
            turns.append(_stamped(match, match["text"] or "", _unbracketed(match["name"])))
        elif (match := _TIME_FIRST.match(line.text)) and not match["text"]:
            turns.append(_stamped(match, ""))
        elif not _EVENT.fullmatch(line.text):
            turns.append(line)
    return turns


def _unbracketed(name: str) -> str:
    return name if MASK.fullmatch(name) else re.sub(r"^\[(.+)\]$", r"\1", name)


def _under_times(lines: list[_Line]) -> list[_Line]:
    """A time on a line of its own, as in YouTube's panel, or at the start of each line."""
    matches = {i: m for i, line in enumerate(lines) if (m := _TIME_FIRST.match(line.text))}
    set_off = sum(not match["text"] or match[0][0] in "[(" for match in matches.values())
    enough = set_off >= (1 if 0 in matches else 2) or len(matches) >= max(
        2 if 0 in matches else 4, len(lines) / 3
    )
    if not enough or not _mostly_rising([clock_seconds(m["start"]) for m in matches.values()]):
        return []
    return [
        _stamped(matches[index], matches[index]["text"]) if index in matches else line
        for index, line in enumerate(lines)
        if not (
            index - 1 in matches
            and re.fullmatch(_SPOKEN_TIME, line.text)
            and _repeats(line, matches[index - 1])
        )
    ]


def _repeats(line: _Line, stamp: re.Match[str]) -> bool:
    units = {"h": 3600, "m": 60, "s": 1}
    said = sum(int(n) * units[unit] for n, unit in re.findall(r"(\d{1,5}) ([hms])", line.text))
    return said == clock_seconds(stamp["start"])


def _stamped(match: re.Match[str], text: str, speaker: str | None = None) -> _Line:
    end = clock_seconds(match["end"]) if match["end"] else None
    return _Line(text, False, clock_seconds(match["start"]), end, speaker)


def _mostly_rising(times: list[Seconds]) -> bool:
    return sum(later < earlier for earlier, later in pairwise(times)) <= len(times) / 5


def _timed_cues(lines: list[_Line]) -> list[Cue]:
    groups: list[list[_Line]] = []
    for line in lines:
        if line.start is not None or not groups:
            groups.append([])
        groups[-1].append(line)
    cues = []
    for group, following in zip(groups, [*groups[1:], None], strict=True):
        head = group[0]
        text = "\n".join(line.text for line in group if line.text)
        next_start = following[0].start if following else None
        if head.start is None:  # whatever stands above the first time
            cues.append(Cue((Piece(text, next_start, next_start),)))
            continue
        end = head.end or next_start or likely_end(text, head.start)
        cues.append(Cue((Piece(text, head.start, max(head.start, end)),), head.speaker))
    return cues


def _untimed_cues(lines: list[_Line]) -> list[Cue]:
    paragraph_ends = [before for before, line in pairwise(lines) if line.after_blank] + lines[-1:]
    finished = sum(bool(_SENTENCE_END.search(line.text[-30:])) for line in paragraph_ends)
    # Otherwise blank lines are only double spacing, as in captions with the times deleted.
    real_paragraphs = finished >= len(paragraph_ends) / 2
    cues, before = [], ""
    for line in lines:
        heading = _HEADING_MARK.match(line.text)
        ended = _ends_sentence(before) or (
            line.after_blank and real_paragraphs and before[-1:] not in ",;"
        )
        opens = bool(
            (ended and (not line.text[0].islower() or before.islower()))
            or heading
            or _HEADING_MARK.match(before)
            or (_LIST_ITEM.match(line.text) and (_LIST_ITEM.match(before) or before[-1:] == ":"))
        )
        cues.append(Cue((Piece(line.text[heading.end() if heading else 0 :]),), opens=opens))
        before = line.text
    return cues


def _ends_sentence(line: str) -> bool:
    tail = line[-30:]
    return bool(_SENTENCE_END.search(tail)) and not _ABBREVIATION.search(tail)
