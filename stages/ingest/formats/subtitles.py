"""SRT, WebVTT and SBV, which are all a line of times followed by text, and ASS."""

import re
from collections.abc import Iterator

from vidgist.stages.core.errors import InputError
from vidgist.stages.core.transcript import Seconds
from vidgist.stages.ingest.cues import CLOCK, Cue, clock_seconds, pieces_from_onsets
from vidgist.stages.ingest.formats.rolling import Caption, unroll
from vidgist.stages.ingest.markup import one_line, plain

_TIME = r"(?:\d{1,3}:)?\d{1,3}:\d\d?(?:[.,]\d{1,9}|(?<=:\d\d:\d\d):\d{3})?"
_TIMES = re.compile(
    rf"\s*(?:\d+\s+)?\[?-?({_TIME})\s*(?:[-–—]{{1,3}} ?(?:>|&gt;)|→|,(?=\d+:))\s*({_TIME})"
    r"(?:\]\s*(?P<text>.*)|(?:\s+\w+:\S+)*\s*$|\s+(?P<rest>.*))"
)
_BROKEN_TIMES = re.compile(r"\s*\d[\w:.,]*:[\w:.,]* ?-->")
_CUE_ID = re.compile(r"\d+|[0-9a-f-]{36}(?:/\d+)?(?:-\d+)?")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,80})?[ \t]([^<>\n]{1,200})>")
_WORD_TIME = re.compile(rf"<({CLOCK})>")


def is_subtitles(text: str) -> bool:
    lines = [line for line in text[:5000].splitlines() if line.strip()]
    return text.lstrip().startswith("WEBVTT") or any(_TIMES.match(line) for line in lines[:12])


def is_substation(text: str) -> bool:
    return bool(re.match(r"\s*(?:;.*\s+){0,20}\[(?:Script Info|Events)\]", text, re.IGNORECASE))


def parse_subtitles(text: str) -> list[Cue]:
    lines = text.splitlines()
    timed = [(index, match) for index, line in enumerate(lines) if (match := _TIMES.match(line))]
    for number, line in enumerate(lines, 1):
        if "-->" in line and _BROKEN_TIMES.match(line) and not _TIMES.match(line):
            raise InputError(f"The captions are corrupt: line {number} has unreadable times.")
    webvtt = text.lstrip().startswith("WEBVTT")
    numbered = bool(timed) and any(_CUE_ID.fullmatch(x.strip()) for x in lines[: timed[0][0]])
    captions = []
    stops = [index for index, _ in timed[1:]] + [len(lines)]
    for (index, times), stop in zip(timed, stops, strict=False):
        body = lines[index + 1 : stop]
        if stop < len(lines):
            body = _without_next_id(body, webvtt=webvtt, numbered=numbered)
        if webvtt:
            body = list(_without_comments(body))
        if same_line := times["text"] or times["rest"]:
            body.insert(0, same_line)
        captions.append(Caption(_seconds(times[1]), _seconds(times[2]), body))
    return _cues(captions)


def _seconds(time: str) -> Seconds:
    return clock_seconds(re.sub(r":(\d{3})$", r".\1", time))


def _without_next_id(body: list[str], *, webvtt: bool, numbered: bool) -> list[str]:
    last = max((index for index, line in enumerate(body) if line.strip()), default=None)
    if last is None:
        return body
    set_apart = last > 0 and not body[last - 1].strip()
    touches_times = last == len(body) - 1
    if _CUE_ID.fullmatch(body[last].strip()) and (numbered or (set_apart and touches_times)):
        return body[:last]
    has_text = any(line.strip() for line in body[:last])
    if webvtt and set_apart and touches_times and (has_text or not body[last - 1]):
        return body[:last]
    return body


def _without_comments(body: list[str]) -> Iterator[str]:
    commented, block_starts = False, False
    for line in body:
        if block_starts:
            commented = bool(_NOT_A_CUE.match(line))
        block_starts = not line.strip()
        if not commented:
            yield line


def parse_substation(text: str) -> list[Cue]:
    import pysubs2

    events = pysubs2.SSAFile.from_string(text, format_="ass").events
    captions = []
    for event in events:
        if event.is_text:
            voice = f"<v {event.name}>" if event.name.strip() else ""
            lines = (voice + event.plaintext).splitlines()
            captions.append(Caption(max(event.start, 0) / 1000, max(event.end, 0) / 1000, lines))
    return _cues(captions)


def _cues(captions: list[Caption]) -> list[Cue]:
    # Layers of one styled line, and cues that a stream repeats in each of its segments.
    unique = {(c.start, c.end, "\n".join(c.lines).strip()): c for c in captions}
    ordered = sorted(unique.values(), key=lambda caption: caption.start)
    captions = unroll(ordered)
    cues = []
    for index, caption in enumerate(captions):
        end = max(caption.start, caption.end)
        if index + 1 < len(captions) and caption.start < captions[index + 1].start < end:
            end = captions[index + 1].start  # a line stays on screen while the next is spoken
        cues += _voices("\n".join(caption.lines).strip(), caption.start, end)
    return cues


def _voices(text: str, start: Seconds, end: Seconds) -> Iterator[Cue]:
    """A cue for each voice in a caption, sharing the caption's time."""
    parts = _VOICE.split(text)
    voices = [
        (name, said) for name, said in zip([None, *parts[1::2]], parts[::2], strict=True) if said
    ]
    per_character = (end - start) / max(sum(len(said) for _, said in voices), 1)
    for name, said in voices:
        stop = start + per_character * len(said)
        timed = _WORD_TIME.split(said)
        starts = [start, *map(clock_seconds, timed[1::2])]
        onsets = list(zip(map(plain, timed[::2]), starts, strict=True))
        yield Cue(pieces_from_onsets(onsets, stop), one_line(plain(name)) if name else None)
        start = stop
