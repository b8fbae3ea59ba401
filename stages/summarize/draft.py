"""What a summary will be about: the passages behind each of its parts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from vidgist.stages.core.transcript import Chapter, Point, Summary, Transcript
from vidgist.stages.summarize import genres
from vidgist.stages.summarize.chapters import Section, find_sections
from vidgist.stages.summarize.clauses import nearest_length
from vidgist.stages.summarize.cues import ADVERT
from vidgist.stages.summarize.passages import Passage, read_passages
from vidgist.stages.summarize.selection import (
    Candidate,
    best,
    rank,
    spread,
    usual_points,
)
from vidgist.stages.summarize.wording import restates, stands_alone

_SENTENCE_WORDS = 15
_SHORTEST_WORDS = 10
_ROOM_FOR_QUOTES, _ROOM_FOR_CHATTER = 0.2, 0.5
LEAST_POINTS = 3


class Kind(Enum):
    POINT = auto()
    STEP = auto()
    DECISION = auto()
    ACTION = auto()


@dataclass(frozen=True, slots=True)
class Pick:
    kind: Kind
    candidate: Candidate

    def quote(self) -> Point:
        passage = self.candidate.passage
        text = genres.as_order(passage.text) if self.kind is Kind.STEP else passage.text
        return replace(passage.as_point(), text=self.with_owner(text))

    def with_owner(self, text: str) -> str:
        owner = genres.owner(self.candidate.passage) if self.kind is Kind.ACTION else None
        return f"{owner}: {text}" if owner else text


Wording = Callable[[Pick], Point]
"""The sentence that stands for a chosen passage."""


@dataclass(frozen=True, slots=True)
class Draft:
    title: str | None
    candidates: list[Candidate]
    is_meeting: bool
    several_speakers: bool
    words: int | None
    """The wanted length, if the summary is to be one text."""
    sections: list[Section]
    overview: list[Candidate]
    lists: list[Pick] = field(default_factory=list)
    by_section: list[list[Pick]] = field(default_factory=list)
    spare: list[Pick] = field(default_factory=list)
    """To bring the text to `words`, the best first."""
    points: int | None = None
    """How many key points were asked for."""

    @property
    def subject(self) -> str:
        if self.is_meeting:
            return "The group"
        return "The speakers" if self.several_speakers else "The speaker"

    @property
    def passages(self) -> list[Passage]:
        return [candidate.passage for candidate in self.candidates]

    def main_sections(self) -> list[int]:
        """The sections' indexes, from the one that holds most of what matters."""
        scores = {candidate.position: candidate.score for candidate in self.candidates}
        weights = [sum(scores[c.position] for c in each.candidates) for each in self.sections]
        plugs = [
            sum(bool(ADVERT.search(c.passage.text)) for c in s.candidates) for s in self.sections
        ]
        filled = (index for index, weight in enumerate(weights) if weight)
        return sorted(filled, key=lambda index: (plugs[index] > 1, -weights[index]))

    def quoted_overview(self) -> list[Point]:
        """None for a wanted length, which the spare points fill in time order."""
        return [] if self.words else [candidate.passage.as_point() for candidate in self.overview]

    def summary(
        self,
        overview: Sequence[Point],
        wording: Wording = Pick.quote,
        chapters: Sequence[Chapter] | None = None,
        further: Sequence[tuple[int, Point]] = (),
    ) -> Summary:
        """`further` has positions and sentences that fill a wanted length ahead of quotations."""

        def listed(kind: Kind) -> tuple[Point, ...]:
            return tuple(wording(pick) for pick in self.lists if pick.kind is kind)

        chapters = chapters or [section.chapter for section in self.sections]
        sentences = self._fitted(overview, further) if self.words else tuple(overview)
        return Summary(
            joined(sentences),
            listed(Kind.POINT),
            tuple(
                chapter if chapter.sentences else told(chapter, map(wording, picks))
                for chapter, picks in zip(chapters, self.by_section, strict=True)
            ),
            sentences,
            listed(Kind.STEP),
            listed(Kind.DECISION),
            listed(Kind.ACTION),
        )

    def _fitted(
        self, overview: Sequence[Point], further: Sequence[tuple[int, Point]]
    ) -> tuple[Point, ...]:
        """The overview and then further points in time order, as near to `words` as they come."""
        quotes = ((pick.candidate.position, pick.quote()) for pick in self.spare)
        unclear = {pick.quote() for pick in self.spare if not pick.candidate.clear}
        chosen: dict[Point, int] = {}
        room, has_written = self.words or 0, False
        for position, point in [*((-1, point) for point in overview), *further, *quotes]:
            if position >= 0 and any(restates(point.text, [p.text]) for p in chosen):
                continue
            # After written sentences, speech is not worth a last few words.
            is_chatter = point in unclear or (point.quoted and not stands_alone(point.text))
            least_room = _ROOM_FOR_CHATTER if is_chatter else _ROOM_FOR_QUOTES * point.quoted
            if has_written and room < least_room * (self.words or 0):
                continue
            if not point.quoted:
                has_written = True
                point = replace(point, text=nearest_length(point.text, max(room, _SHORTEST_WORDS)))
            if not chosen or len(point.text.split()) < 2 * room:
                chosen[point] = position
                room -= len(point.text.split())
        return tuple(sorted(chosen, key=chosen.__getitem__))


def joined(sentences: Iterable[Point]) -> str:
    return " ".join(sentence.text for sentence in sentences)


def told(chapter: Chapter, sentences: Iterable[Point]) -> Chapter:
    found = tuple(sentences)
    return replace(chapter, text=joined(found), sentences=found)


def make_draft(
    transcript: Transcript,
    salience: Sequence[float] | None = None,
    *,
    points: int | None = None,
    words: int | None = None,
    shown: Sequence[int] | None = None,
) -> Draft:
    """`shown` lists the sentences that make the overview, if those are already chosen."""
    passages = read_passages(transcript.kept)
    candidates = rank(passages, salience)
    sections = find_sections(passages, transcript.chapters, salience)
    is_meeting = bool(candidates) and genres.is_meeting(candidates)
    overview = best(candidates, 2)
    if shown is not None:
        overview = [candidate for candidate in candidates if candidate.passage.sentence in shown]
    several = is_meeting or genres.has_several_speakers(transcript)
    draft = Draft(transcript.title, candidates, is_meeting, several, words, sections, overview)
    return _with_picks(draft, points) if candidates else draft


def _with_picks(draft: Draft, points: int | None) -> Draft:
    candidates = draft.candidates
    taken = [] if draft.words else draft.overview
    lists = [] if draft.words else _outcomes(draft)
    if points is not None or draft.words:
        chosen = spread(candidates, points or 0, besides=taken)
    else:
        taken = [*taken, *(pick.candidate for pick in lists)]
        chosen = spread(candidates, round(usual_points(candidates)), besides=taken)
        chosen = [c for c in chosen if c.clear] or best(chosen or candidates, LEAST_POINTS)
    draft = replace(draft, lists=lists + _as_picks(chosen), points=points)
    if draft.words:
        spare = spread(candidates, draft.words // _SENTENCE_WORDS + 2)
        picks = _as_picks(sorted(spare, key=lambda c: (not c.clear, -c.score)))
        return replace(draft, by_section=[[] for _ in draft.sections], spare=picks)
    by_section = [_section_picks(section, [*taken, *chosen]) for section in draft.sections]
    return replace(draft, by_section=by_section)


def _section_picks(section: Section, taken: Sequence[Candidate]) -> list[Pick]:
    fresh = [c for c in best(section.candidates, 1, besides=taken) if c.clear]
    return _as_picks(fresh or best(section.candidates, 1))


def _outcomes(draft: Draft) -> list[Pick]:
    if not draft.is_meeting:
        return _as_picks(genres.find_steps(draft.candidates, draft.title), Kind.STEP)
    decisions, actions = genres.find_outcomes(draft.candidates)
    return _as_picks(decisions, Kind.DECISION) + _as_picks(actions, Kind.ACTION)


def _as_picks(candidates: Iterable[Candidate], kind: Kind = Kind.POINT) -> list[Pick]:
    return [Pick(kind, candidate) for candidate in candidates]
