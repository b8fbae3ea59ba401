"""Timed formats: subtitles of the transcript, and chapter lists."""

import html
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from vidgist.render.common import clock, printable
from vidgist.result import Result
from vidgist.stages.core.errors import InputError
from vidgist.stages.core.transcript import Chapter, Seconds, Sentence, Word

_LINE_CHARACTERS = 42
_LONGEST_CUE = 7.0
_SHORTEST_CUE = 1.0
_PAUSE = 2.0
# SubRip has no escapes. A word joiner, which is invisible, keeps these from reading as markup.
_SRT_MARKUP = re.compile(r"<(?=\s*/?\s*[A-Za-z])|\{(?=\\)|\\(?=[Nnh])|-(?=->)")


@dataclass(frozen=True, slots=True)
class _Cue:
    start: Seconds
    end: Seconds
    lines: tuple[str, ...]
    speaker: str


def srt(result: Result) -> str:
    blocks = []
    for number, cue in enumerate(_cues(result, name_speakers=True), start=1):
        lines = [_SRT_MARKUP.sub("\\g<0>\u2060", line) for line in cue.lines]
        blocks.append("\n".join([str(number), _span(cue.start, cue.end, ","), *lines]))
    return "\n\n".join(blocks) + "\n"


def vtt(result: Result) -> str:
    return _webvtt(_cues(result, name_speakers=False))


def chapters_vtt(result: Result) -> str:
    return _webvtt(_chapter_cues(result))


def chapter_lines(result: Result) -> str:
    """For a YouTube description, whose first chapter must start at zero."""
    cues = _chapter_cues(result)
    cues[0] = replace(cues[0], start=0.0)
    return "".join(f"{clock(cue.start)} {cue.lines[0]}\n" for cue in cues)


def _webvtt(cues: Sequence[_Cue]) -> str:
    blocks = ["WEBVTT"]
    for cue in cues:
        voice = cue.speaker and f"<v {html.escape(cue.speaker, quote=False)}>"
        text = html.escape("\n".join(cue.lines), quote=False)
        blocks.append(f"{_span(cue.start, cue.end, '.')}\n{voice}{text}")
    return "\n\n".join(blocks) + "\n"


def _span(start: Seconds, end: Seconds, decimal_mark: str) -> str:
    def stamp(seconds: Seconds) -> str:
        whole, milliseconds = divmod(round(max(seconds, 0) * 1000), 1000)
        time = f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}"
        return f"{time}{decimal_mark}{milliseconds:03}"

    return f"{stamp(start)} --> {stamp(max(end, start + 0.001))}"


def _chapter_cues(result: Result) -> list[_Cue]:
    chapters: Sequence[Chapter] = result.transcript.chapters
    if result.summary and result.summary.chapters:
        chapters = result.summary.chapters
    if not chapters:
        raise InputError(
            "There are no chapters: the uploader gave none, and they are found only when a long "
            "recording is summarized."
        )
    starts = [_timed(chapter.start) for chapter in chapters]
    last_word = max((sentence.end or 0.0 for sentence in result.transcript.sentences), default=0.0)
    return [
        _Cue(start, chapter.end or following, (printable(chapter.title) or "Untitled",), "")
        for chapter, start, following in zip(
            chapters, starts, [*starts[1:], last_word], strict=True
        )
    ]


def _timed(seconds: Seconds | None) -> Seconds:
    if seconds is None:
        raise InputError("This format needs times, and the text has none: use text or markdown.")
    return seconds


def _cues(result: Result, *, name_speakers: bool) -> list[_Cue]:
    """With `name_speakers`, each turn's text starts with the speaker's name."""
    cues: list[_Cue] = []
    previous = ""
    for sentence in result.sentences:
        speaker = printable(sentence.speaker or "")
        name = f"{speaker}:" if name_speakers and speaker not in ("", previous) else ""
        previous = speaker
        for words in _divide(_printable_words(sentence, name)):
            lines = _lines([word.text for word in words])
            cues.append(_Cue(_timed(words[0].start), _timed(words[-1].end), lines, speaker))
    cues.sort(key=lambda cue: cue.start)
    limits = [cue.start for cue in cues[1:]] + [math.inf]
    return [
        replace(cue, end=max(cue.end, min(cue.start + _SHORTEST_CUE, limit)))
        for cue, limit in zip(cues, limits, strict=False)
    ]


def _printable_words(sentence: Sentence, name: str) -> list[Word]:
    words = [replace(word, text=text) for word in sentence.words if (text := printable(word.text))]
    if name and words:
        words[0] = replace(words[0], text=f"{name} {words[0].text}")
    return words


def _divide(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """Cut into cues of about equal length, at commas where it can."""
    offsets = [0, *accumulate(len(word.text) + 1 for word in words)]
    start = 0
    while start < len(words):
        end = start + 1
        while end < len(words) and _fits(words[start : end + 1]):
            end += 1
        if end < len(words) and _gap(words[end - 1], words[end]) < _PAUSE:
            left = offsets[-1] - offsets[start]
            ideal = offsets[start] + left / math.ceil(left / (offsets[end] - offsets[start]))
            costs = {
                cut: abs(offsets[cut] - ideal) - 20 * (words[cut - 1].text[-1] in ",;:")
                for cut in range(start + 1, end + 1)
            }
            end = min(costs, key=costs.__getitem__)
        yield words[start:end]
        start = end


def _gap(before: Word, after: Word) -> Seconds:
    return _timed(after.start) - _timed(before.end)


def _fits(words: Sequence[Word]) -> bool:
    return (
        _timed(words[-1].end) - _timed(words[0].start) <= _LONGEST_CUE
        and _gap(words[-2], words[-1]) < _PAUSE
        and max(map(len, _lines([word.text for word in words]))) <= _LINE_CHARACTERS
    )


def _lines(words: Sequence[str]) -> tuple[str, ...]:
    """One line if it fits, else two as equal as can be."""
    line = " ".join(words)
    if len(line) <= _LINE_CHARACTERS or len(words) == 1:
        return (line,)
    ends = accumulate(len(word) + 1 for word in words[:-1])
    cut = min(ends, key=lambda end: max(end - 1, len(line) - end))
    return line[: cut - 1], line[cut:]
