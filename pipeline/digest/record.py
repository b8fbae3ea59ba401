"""What many inputs turn into, and its JSON form."""

from dataclasses import asdict, dataclass

from vidgist.result import FORMAT_VERSION, Json
from vidgist.stages.summarize.digest.record import Citation, CitedPoint, JointSummary


@dataclass(frozen=True, slots=True)
class Video:
    number: int
    """Its place among the inputs, counted from 1. Citations give this."""
    id: str
    title: str | None = None
    url: str | None = None
    error: str | None = None


@dataclass(frozen=True, slots=True)
class Digest:
    summary: JointSummary
    videos: tuple[Video, ...]
    query: str | None = None
    """Masked like the transcripts."""
    warnings: tuple[str, ...] = ()

    @property
    def failed(self) -> tuple[Video, ...]:
        return tuple(video for video in self.videos if video.error)

    def cited(self, citation: Citation) -> Video:
        return self.videos[citation.video - 1]

    def to_dict(self) -> Json:
        summary = self.summary
        return {
            "format_version": FORMAT_VERSION,
            "query": self.query,
            "summary": {
                "text": summary.text,
                "sentences": list(map(self._point, summary.sentences)),
                "points": list(map(self._point, summary.points)),
                "topics": [{"name": t.name, "videos": list(t.videos)} for t in summary.topics],
                "passages": list(map(self._citation, summary.passages)),
            },
            "videos": list(map(asdict, self.videos)),
            "warnings": list(self.warnings),
        }

    def _point(self, point: CitedPoint) -> Json:
        source, *others = map(self._citation, point.citations)
        return {"text": point.text, **source, "quoted": point.quoted, "also": others}

    def _citation(self, citation: Citation) -> Json:
        start, end = (time and round(time, 3) for time in (citation.start, citation.end))
        return {"video": citation.video, "id": self.cited(citation).id, "start": start, "end": end}
