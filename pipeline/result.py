"""What one input turns into, and its JSON form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from vidgist.stages.core.errors import InputError
from vidgist.stages.core.transcript import (
    Chapter,
    Point,
    Seconds,
    Sentence,
    Summary,
    Transcript,
    spread_words,
)

FORMAT_VERSION = 1
"""Keys may be added within a version. None is ever removed or given another meaning."""

Json = dict[str, Any]

_NOTHING = Transcript(())
_LISTS = ("sentences", "steps", "decisions", "actions")
"""A summary's lists that are stored only when they hold something."""


@dataclass(frozen=True, slots=True)
class Result:
    id: str
    """The path or URL as given, masked like the text, or the id of a table's row."""
    transcript: Transcript = _NOTHING
    summary: Summary | None = None
    timings: Mapping[str, Seconds] = field(default_factory=dict, compare=False)
    """Time spent in each stage that ran. A stage answered by the cache is absent."""
    error: str | None = None
    """Why the input failed, in which case the transcript is empty."""
    url: str | None = None
    """Where the recording can be watched, unless that address would give a name away."""
    query: str | None = None
    """The question that the summary answers, masked like the text."""

    @property
    def title(self) -> str | None:
        return self.transcript.title

    @property
    def language(self) -> str | None:
        """The spoken language."""
        return None if self.error else self.transcript.language

    @property
    def translated(self) -> bool:
        return self.transcript.language != "en"

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        return self.transcript.kept

    @property
    def removed(self) -> tuple[Sentence, ...]:
        return tuple(sentence for sentence in self.transcript.sentences if sentence.removed)

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.transcript.warnings

    def to_dict(self) -> Json:
        sentences: list[Json] = []
        removed: list[Json] = []
        for sentence in self.transcript.sentences:
            entry = {**_passage(sentence), "speaker": sentence.speaker}
            if sentence.removed:
                removed.append({**entry, "reason": sentence.removed, "before": len(sentences)})
            else:
                sentences.append(entry)
        return {
            "format_version": FORMAT_VERSION,
            "id": self.id,
            "error": self.error,
            "title": self.title,
            "url": self.url,
            "language": self.language,
            "translated": self.translated,
            **({"query": self.query} if self.query else {}),
            "summary": _summary_to_dict(self.summary) if self.summary else None,
            "chapters": [{"title": c.title, **_times(c)} for c in self.transcript.chapters],
            "sentences": sentences,
            "removed": removed,
            "warnings": list(self.warnings),
            "timings": {stage: round(seconds, 3) for stage, seconds in self.timings.items()},
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Result":
        """Read a stored result. JSON holds no word times, so words share their sentence's."""
        if data.get("format_version") != FORMAT_VERSION:
            raise InputError(
                f"this result has format_version {data.get('format_version')!r}, "
                f"and this release of vidgist reads {FORMAT_VERSION}"
            )
        try:
            return cls(
                id=data["id"],
                transcript=_transcript_from_dict(data),
                summary=_summary_from_dict(data["summary"]) if data["summary"] else None,
                timings=dict(data["timings"]),
                error=data["error"],
                url=data.get("url"),
                query=data.get("query"),
            )
        except KeyError as error:
            raise InputError(f"this result lacks the key {error}") from error


def _times(span: Sentence | Point | Chapter) -> Json:
    return {
        "start": None if span.start is None else round(span.start, 3),
        "end": None if span.end is None else round(span.end, 3),
    }


def _passage(span: Sentence | Point | Chapter) -> Json:
    return {"text": span.text, **_times(span)}


def _points_to_list(points: Sequence[Point]) -> list[Json]:
    return [_passage(point) | ({"quoted": True} if point.quoted else {}) for point in points]


def _filled_lists(holder: Summary | Chapter, names: Sequence[str]) -> Json:
    return {name: _points_to_list(points) for name in names if (points := getattr(holder, name))}


def _summary_to_dict(summary: Summary) -> Json:
    return {
        "text": summary.text,
        "points": _points_to_list(summary.points),
        "chapters": [
            {"title": chapter.title, **_passage(chapter), **_filled_lists(chapter, ["sentences"])}
            for chapter in summary.chapters
        ],
        **_filled_lists(summary, _LISTS),
    }


def _points_from_list(entries: Sequence[Json]) -> tuple[Point, ...]:
    return tuple(Point(e["text"], e["start"], e["end"], e.get("quoted", False)) for e in entries)


def _summary_from_dict(data: Json) -> Summary:
    return Summary(
        data["text"],
        _points_from_list(data["points"]),
        tuple(map(_chapter_from_dict, data["chapters"])),
        **{name: _points_from_list(data.get(name, ())) for name in _LISTS},
    )


def _chapter_from_dict(data: Json) -> Chapter:
    sentences = _points_from_list(data.get("sentences", ()))
    return Chapter(data["title"], data["start"], data["end"], data.get("text", ""), sentences)


def _transcript_from_dict(data: Mapping[str, Any]) -> Transcript:
    # `before` is the index of the kept sentence that followed; the sort is stable.
    placed = [(entry.get("before", 0), entry) for entry in data["removed"]]
    placed += enumerate(data["sentences"])
    placed.sort(key=lambda pair: pair[0])
    return Transcript(
        tuple(
            Sentence(
                spread_words(entry["text"], entry["start"], entry["end"]),
                entry.get("speaker"),
                entry.get("reason"),
            )
            for _, entry in placed
        ),
        title=data.get("title"),
        chapters=tuple(map(_chapter_from_dict, data.get("chapters", ()))),
        language=data.get("language") or "en",
        warnings=tuple(data["warnings"]),
    )
