"""YouTube's json3, Whisper's JSON and its relatives, and vidgist's own results."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from vidgist.stages.core.errors import InputError
from vidgist.stages.core.transcript import Chapter, Seconds, Sentence, Transcript
from vidgist.stages.ingest.assemble import assemble, words_of
from vidgist.stages.ingest.cues import (
    Cue,
    Piece,
    clock_seconds,
    likely_end,
    pieces_from_onsets,
    seconds,
)
from vidgist.stages.ingest.formats.prose import parse_prose
from vidgist.stages.ingest.markup import normalized, one_line, plain

Json = dict[str, Any]


def is_json(text: str) -> bool:
    return bool(re.match(r'\s*(?:\[\s*)?\{\s*["}]|\s*\[\s*\]\s*$', text))


def parse_json(text: str) -> Transcript:
    try:
        data = json.loads(text, strict=False, parse_constant=lambda nan: None)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            raise InputError("This holds several JSON records. Use `vidgist batch`.") from None
        raise
    if isinstance(data, list):
        if any("id" in row and _times(row)[0] is None for row in data):
            raise InputError("This holds several JSON records. Use `vidgist batch`.")
        data = {"segments": data}
    if "format_version" in data and "sentences" in data:
        return _own_result(data)
    if "events" in data:
        return Transcript(assemble(youtube_cues(data["events"])))
    for key in ("segments", "transcription", "chunks"):
        if isinstance(data.get(key), list) and (data[key] or "text" not in data):
            return Transcript(assemble(list(_segments(data[key]))))
    if isinstance(data.get("text"), str):
        return Transcript(assemble(parse_prose(data["text"])), one_line(data.get("title")))
    if data.keys() & {"webpage_url", "extractor", "formats", "uploader", "fulltitle", "channel"}:
        raise InputError(
            "This is a video's metadata (.info.json), which holds no transcript. "
            "Give the video or its captions; metadata beside them is picked up."
        )
    raise InputError("This JSON is not supported: it has no segments, events or text.")


def youtube_cues(events: Sequence[Json]) -> list[Cue]:
    spoken = [e for e in events if any(seg.get("utf8", "").strip() for seg in e.get("segs") or ())]
    starts = [seconds(event.get("tStartMs", 0)) / 1000 for event in spoken]
    cues = []
    for index, (event, start) in enumerate(zip(spoken, starts, strict=True)):
        onsets: list[tuple[str, Seconds]] = []
        for segment in event["segs"]:
            text = plain(segment.get("utf8", ""))
            if onsets and "tOffsetMs" not in segment:
                onsets[-1] = (onsets[-1][0] + text, onsets[-1][1])
            else:
                onsets.append((text, start + seconds(segment.get("tOffsetMs", 0)) / 1000))
        duration = seconds(event.get("dDurationMs", 0)) / 1000
        end = start + duration if duration else likely_end(*onsets[-1])
        if index + 1 < len(starts) and start < starts[index + 1] < end:
            end = starts[index + 1]  # a line stays on screen while the next is spoken
        cues.append(Cue(pieces_from_onsets(onsets, end)))
    return cues


def _segments(segments: Sequence[Json]) -> Iterator[Cue]:
    timed = any(_times(segment) != (None, None) for segment in segments)
    reached = 0.0
    for segment in segments:
        text = plain(segment["text"] or "")
        start, end = _times(segment)
        if timed:
            start = reached if start is None else start
            reached = end = likely_end(text, start) if end is None else end
        speaker = segment.get("speaker")
        pieces = tuple(_word_pieces(text, segment.get("words") or (), start, end))
        yield Cue(pieces, None if speaker is None else one_line(str(speaker)))


def _word_pieces(
    text: str, words: Sequence[Json], start: Seconds | None, end: Seconds | None
) -> Iterator[Piece]:
    """The segment's text decides what was said, as people correct it and leave the words be."""
    position = 0
    for word in words:
        spelling = plain(word.get("word") or word.get("text") or "").strip()
        found = text.find(spelling, position, position + len(spelling) + 30)
        word_start, word_end = _times(word)
        if spelling and found >= 0 and word_start is not None and word_end is not None:
            yield Piece(text[position:found], word_start if start is None else start, word_start)
            yield Piece(spelling, word_start, word_end)
            position, start = found + len(spelling), word_end
    yield Piece(text[position:], start, start if end is None else end)


def _times(item: Json) -> tuple[Seconds | None, Seconds | None]:
    if "offsets" in item:  # whisper.cpp
        return seconds(item["offsets"]["from"]) / 1000, seconds(item["offsets"]["to"]) / 1000
    given = item.get("timestamp") or (item.get("start"), item.get("end"))
    start, end = (None if time in (None, "") else clock_seconds(str(time)) for time in given)
    if end is None and start is not None and item.get("duration") is not None:
        end = start + seconds(item["duration"])
    return start, end


def _own_result(result: Json) -> Transcript:
    """Read as it stands, since it is clean already. Trimmed passages are judged again."""
    if result.get("error"):
        raise InputError("This result records a failure and holds no transcript.")
    kept = list(enumerate(result["sentences"]))
    # `before` is the index of the sentence that followed, and the sort is stable.
    removed = [
        (row.get("before", 0 if row.get("reason") == "intro" else len(kept)), row)
        for row in result.get("removed") or ()
    ]
    rows = [row for _, row in sorted(removed + kept, key=lambda pair: pair[0])]
    sentences = tuple(
        Sentence(words, one_line(row.get("speaker")))
        for row in rows
        if (words := words_of(Piece(normalized(row["text"]), *_times(row))))
    )
    language = one_line(result.get("language")) or "en"
    chapters = tuple(
        Chapter(title, *_times(row))
        for row in result.get("chapters") or ()
        if (title := one_line(row.get("title")))
    )
    return Transcript(sentences, one_line(result.get("title")), chapters, language)
