"""All that can be said of a transcript without a model."""

from dataclasses import dataclass

from vidgist.stages.core.transcript import Summary, Transcript
from vidgist.stages.summarize.chapters import Section, find_sections
from vidgist.stages.summarize.passages import read_passages
from vidgist.stages.summarize.selection import Candidate, best, key_points, rank


@dataclass(frozen=True, slots=True)
class Draft:
    candidates: list[Candidate]
    overview: list[Candidate]
    points: list[Candidate]
    sections: list[Section]

    def summary(self, text: str | None = None) -> Summary:
        """In the speaker's own words, but for a written `text`."""
        return Summary(
            text or " ".join(candidate.passage.text for candidate in self.overview),
            tuple(candidate.passage.as_point() for candidate in self.points),
            tuple(section.chapter for section in self.sections),
        )


def make_draft(transcript: Transcript, points: int | None, *, quote_overview: bool) -> Draft:
    """With `quote_overview`, the overview will be shown, so the points do not repeat it."""
    passages = read_passages(transcript.kept)
    candidates = rank(passages)
    overview = best(candidates, 2)
    shown = overview if quote_overview else []
    chosen = key_points(candidates, points, besides=shown)
    sections = find_sections(passages, transcript.chapters, [*shown, *chosen])
    return Draft(candidates, overview, chosen, sections)
