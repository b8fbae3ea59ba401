"""A digest as text, in each output format."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from vidgist.digest.record import Digest, Video
from vidgist.render.common import clock, printable
from vidgist.render.documents import escape, timestamp
from vidgist.stages.core.errors import SettingsError
from vidgist.stages.summarize.digest.record import Citation, CitedPoint

FORMATS = {"terminal": ".txt", "markdown": ".md", "text": ".txt", "json": ".json"}
"""Each format's file suffix."""


def render(digest: Digest, format: str) -> str:
    """The whole output, ending in a newline."""
    if format not in FORMATS:
        raise SettingsError(f"Unknown format {format!r}: choose from {', '.join(FORMATS)}.")
    if format == "json":
        return json.dumps(digest.to_dict(), ensure_ascii=False, indent=2) + "\n"
    return "\n\n".join(_Document(digest, is_markdown=format == "markdown").blocks()) + "\n"


class _Document:
    def __init__(self, digest: Digest, *, is_markdown: bool) -> None:
        self._digest, self._is_markdown = digest, is_markdown

    def blocks(self) -> list[str]:
        digest, summary = self._digest, self._digest.summary
        count = len(digest.videos) - len(digest.failed)
        title = digest.query or f"Digest of {count:,} {'video' if count == 1 else 'videos'}"
        blocks = [self._heading(title, "#")]
        if summary.sentences:
            blocks.append(" ".join(map(self._sentence, summary.sentences)))
        elif not summary.points and summary.text:
            blocks.append(self._safe(summary.text))
        if summary.topics:
            names = (f"{self._safe(t.name)} ({len(t.videos)} videos)" for t in summary.topics)
            blocks.append(f"Shared topics: {', '.join(names)}")

        by_video = groupby(summary.points, lambda point: point.citations[0].video)
        points = {number: list(group) for number, group in by_video}
        others = [c.video for p in (*summary.sentences, *summary.points) for c in p.citations]
        for video in digest.videos:
            if video.number in points:
                lines = [*map(self._point, points[video.number]), *self._passages(video)]
                blocks.append(self._list(self._name(video), lines))
        rest = [
            self._safe(self._name(video)) + "".join(f". {line}" for line in self._passages(video))
            for video in digest.videos
            if video.number not in points
            and not video.error
            and (not digest.query or video.number in others or self._passages(video))
        ]
        failed = [self._safe(f"{self._name(video)}: {video.error}") for video in digest.failed]
        for heading, lines in (
            ("Other videos" if points else "Videos", rest),
            ("Not read", failed),
        ):
            if lines:
                blocks.append(self._list(heading, lines))
        return blocks

    def _sentence(self, sentence: CitedPoint) -> str:
        return f"{self._safe(sentence.text)} ({self._places(sentence.citations)})"

    def _point(self, point: CitedPoint) -> str:
        source, *others = point.citations
        time = self._time(source)
        time = time if self._is_markdown or not time else f"[{time}]"
        also = f"(also {self._places(others)})" if others else ""
        return " ".join(filter(None, (time, self._safe(point.text), also)))

    def _passages(self, video: Video) -> list[str]:
        spans = [
            f"{self._time(passage)} to {self._time(replace(passage, start=passage.end))}"
            for passage in self._digest.summary.passages
            if passage.video == video.number and passage.start is not None
        ]
        return [f"Hear it from {', '.join(spans)}"] if spans else []

    def _places(self, citations: Sequence[Citation]) -> str:
        places = (filter(None, (f"video {each.video}", self._time(each))) for each in citations)
        return "; ".join(map(", ".join, places))

    def _time(self, citation: Citation) -> str:
        url = self._digest.cited(citation).url
        return timestamp(url, citation.start) if self._is_markdown else clock(citation.start)

    def _name(self, video: Video) -> str:
        return f"Video {video.number}: {video.title or video.id}"

    def _list(self, heading: str, lines: Sequence[str]) -> str:
        gap = "\n\n" if self._is_markdown else "\n"
        return self._heading(heading, "##") + gap + "\n".join(f"- {line}" for line in lines)

    def _heading(self, text: str, marks: str) -> str:
        return f"{marks} {self._safe(text)}" if self._is_markdown else self._safe(text)

    def _safe(self, text: str) -> str:
        return escape(printable(text)) if self._is_markdown else printable(text)
