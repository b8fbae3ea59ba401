"""SRT, WebVTT and SBV, which are all a line of times followed by text, and ASS."""

import re
from collections.abc import Iterator

from vidgist.stages.core.errors import InputError
from vidgist.stages.core.transcript import Seconds
from vidgist.stages.ingest.cues import CLOCK, Cue, clock_seconds, pieces_from_onsets, seconds
from vidgist.stages.ingest.formats.rolling import Caption, unroll
from vidgist.stages.ingest.markup import one_line, plain
from vidgist.stages.ingest.speakers import looks_like_name

_TIME = r"(?:\d{1,3}:\d\d:\d\d:\d{3}|(?:\d{1,3}:)?\d{1,3}:(?:\d\d?[.,]\d{1,9}|\d\d))"
_TIMES = re.compile(
    # A sloppy arrow needs exact times beside it, or "9:00 -> 9:30" in a text would be a cue.
    r"\s*+(?:\d++\s++)?\[?-?(?=[\d:]++(?:[.,]\d++(?!:)|\s*+-->))"
    rf"({_TIME})\s*(?:[-–—]{{1,3}} ?(?:>|&gt;)|→|,(?=\d+:))\s*({_TIME})"
    r"(?:\]\s*(?P<text>.*)|(?:\s+\w+:\S+)*\s*$|\s+(?P<rest>.*))"
)
_BROKEN_TIMES = re.compile(r"\s*\d[\w:.,]*:[\w:.,]* ?-->")
_CUE_ID = re.compile(r"\d+|[0-9a-f-]{36}(?:/\d+)?(?:-\d+)?")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,80})?[ \t]([^<>\n]{1,200})>")
_HEADING_WORDS = 12  # more than this above the first cue is speech that lost its times
_EVENT_COLUMNS = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
_TICKS_PER_SECOND = 90_000
_CLOCK_WRAP = 2**33 / _TICKS_PER_SECOND
_WORD_TIME = re.compile(rf"<({CLOCK})>")


def is_subtitles(text: str) -> bool:
    lines = [line for line in text[:5000].splitlines() if line.strip()]
    timed = [index for index, line in enumerate(lines) if _TIMES.match(line)]
    return text.lstrip().startswith("WEBVTT") or len(timed) > 1 or min(timed, default=9) < 4


def is_substation(text: str) -> bool:
    return bool(re.match(r"\s*+(?:;.*\n\s*+)*\[(?:Script Info|Events)\]", text, re.IGNORECASE))


def parse_subtitles(text: str) -> list[Cue]:
    lines = text.splitlines()
    timed = [(index, match) for index, line in enumerate(lines) if (match := _TIMES.match(line))]
    for number, line in enumerate(lines, 1):
        if "-->" in line and _BROKEN_TIMES.match(line) and not _TIMES.match(line):
            raise InputError(f"The captions are corrupt: line {number} has unreadable times.")
    webvtt = "WEBVTT" in text or any("." in match[1] and ">" in match[0] for _, match in timed[:1])
    numbered = bool(timed) and any(_CUE_ID.fullmatch(x.strip()) for x in lines[: timed[0][0]])
    captions = []
    offsets = _segment_offsets(lines)
    stops = [index for index, _ in timed[1:]] + [len(lines)]
    for (index, times), stop in zip(timed, stops, strict=False):
        body = lines[index + 1 : stop]
        if stop < len(lines):
            body = _without_next_id(body, webvtt=webvtt, numbered=numbered)
        if webvtt:
            body = list(_without_comments(body))
        if same_line := times["text"] or times["rest"]:
            body.insert(0, same_line)
        start, end = _seconds(times[1]), _seconds(times[2])
        if offsets:
            shift = -_CLOCK_WRAP if start >= _CLOCK_WRAP else offsets[index]
            start, end = seconds(start + shift), seconds(end + shift)
        captions.append(Caption(start, end, body))
    captions = _with_names_as_voices(captions)
    above = _without_next_id(lines[: timed[0][0]], webvtt=False, numbered=numbered) if timed else []
    if "WEBVTT" not in text and len(" ".join(above).split()) > _HEADING_WORDS:
        captions.insert(0, Caption(0.0, captions[0].start, above))
    return _cues(captions if offsets else _parts_in_turn(captions))


def _segment_offsets(lines: list[str]) -> list[Seconds]:
    """For a saved live stream, what to add to the times on each line: every segment has a clock."""
    offsets, offset, origin, has_cues = [], 0.0, None, False
    for line in lines:
        if line.startswith("X-TIMESTAMP-MAP="):
            ticks, local = (
                re.search(r"MPEGTS:(\d{1,12})", line),
                re.search(f"LOCAL:({CLOCK})", line),
            )
            if ticks and local:
                offset = int(ticks[1]) / _TICKS_PER_SECOND - clock_seconds(local[1])
                if origin is None:
                    origin = 0.0 if has_cues else offset
                offset = (offset - origin) % _CLOCK_WRAP
        has_cues = has_cues or "-->" in line
        offsets.append(offset)
    return offsets if any(offsets) else []


def _with_names_as_voices(captions: list[Caption]) -> list[Caption]:
    """Older Teams transcripts give the speaker as the first line of every cue."""
    shown = [[line.strip() for line in caption.lines if line.strip()] for caption in captions]
    if any(len(lines) < 2 or lines[0][-1] in ":?!" for lines in shown):
        return captions
    names = {lines[0] for lines in shown}
    if len(names) == len(shown) or sum(map(looks_like_name, names)) < 0.75 * len(names):
        return captions
    return [
        caption._replace(lines=[f"<v {name}>{first}", *rest])
        for caption, (name, first, *rest) in zip(captions, shown, strict=True)
    ]


def _parts_in_turn(captions: list[Caption]) -> list[Caption]:
    """In files joined end to end the clock starts again, and sorting would interleave them."""
    moved, shift, part_start = [], 0.0, 0
    for index, caption in enumerate(captions):
        ahead = captions[index : index + 3]
        if index - part_start >= 3 and len(ahead) == 3:
            first, last = captions[part_start], captions[index - 1]
            middle = captions[(part_start + index) // 2]
            repeats = caption[:2] == first[:2] and caption.lines[:1] == first.lines[:1]
            overlaps = ahead[-1].end > first.start and ahead[-1].start < last.end
            if caption.start < middle.start and overlaps and not repeats:
                shift, part_start = shift + last.end, index
        moved.append(Caption(caption.start + shift, caption.end + shift, caption.lines))
    return moved


def _seconds(time: str) -> Seconds:
    return clock_seconds(re.sub(r":(\d{3})$", r".\1", time))


def _without_next_id(body: list[str], *, webvtt: bool, numbered: bool) -> list[str]:
    last = max((index for index, line in enumerate(body) if line.strip()), default=None)
    if last is None:
        return body
    set_apart = last > 0 and not body[last - 1].strip()
    touches_times = last == len(body) - 1
    if any(line.startswith("WEBVTT") for line in body):
        return body
    if _CUE_ID.fullmatch(body[last].strip()) and (numbered or (set_apart and touches_times)):
        return body[:last]
    has_text = any(line.strip() for line in body[:last])
    if webvtt and set_apart and touches_times and (has_text or not body[last - 1]):
        return body[:last]
    return body


def _without_comments(body: list[str]) -> Iterator[str]:
    commented, block_starts = False, False
    for line in body:
        if line.rstrip() == "WEBVTT":  # the header of the next segment
            return
        if block_starts:
            commented = bool(_NOT_A_CUE.match(line))
        block_starts = not line.strip()
        if not commented:
            yield line


def parse_substation(text: str) -> list[Cue]:
    from pysubs2 import SSAEvent

    # pysubs2's own reader ignores the order of the columns, and prints warnings about styles.
    layout = re.search(r"(?im)^[ \t]*Format:(.*\bText)[ \t]*$", text)
    columns = (layout[1] if layout else _EVENT_COLUMNS).lower().replace(" ", "").split(",")
    captions = []
    for line in re.findall(r"(?m)^[ \t]*Dialogue:(.*)", text):
        cells = dict(zip(columns, line.split(",", len(columns) - 1), strict=True))
        event = SSAEvent(text=cells["text"])
        if not event.is_drawing:
            name = cells.get("name", "").strip()
            lines = ((f"<v {name}>" if name else "") + event.plaintext).splitlines()
            captions.append(Caption(_seconds(cells["start"]), _seconds(cells["end"]), lines))
    return _cues(captions)


def _cues(captions: list[Caption]) -> list[Cue]:
    # Layers of one styled line, and cues that a stream repeats in each of its segments.
    unique = {(c.start, c.end, "\n".join(c.lines).strip()): c for c in captions}
    ordered = sorted(unique.values(), key=lambda caption: caption.start)
    captions = unroll(ordered)
    cues: list[Cue] = []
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
        if starts != sorted(starts) or starts[-1] > end + 1:  # on some other clock
            timed, starts = ["".join(timed[::2])], [start]
        onsets = list(zip(map(plain, timed[::2]), starts, strict=True))
        yield Cue(pieces_from_onsets(onsets, stop), one_line(plain(name)) if name else None)
        start = stop
