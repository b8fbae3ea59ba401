"""What a summary will be about: the passages behind each of its parts."""

import math
from collections.abc import Callable, Container, Iterable, Sequence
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
    count_words,
    in_context,
    rank,
    spread,
    usual_points,
)
from vidgist.stages.summarize.wording import restates

_SENTENCE_WORDS = 15
_SHORTEST_WORDS = 10
_LEAST_POINTS = 3
_LEAST_GISTS = 5
_FACT_WORDS = 300
"""A chapter of this length gets a fact besides its gist, unless it holds a key point."""
_MOST_APART = 60
"""A writer reads the words around each chosen passage, so those are kept this far apart."""


class Kind(Enum):
    POINT = auto()
    STEP = auto()
    DECISION = auto()
    ACTION = auto()
    GIST = auto()
    """What a chapter is about. Its passage is only the chapter's best."""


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


Wording = Callable[[Pick], Point | None]
"""The sentence that stands for a chosen passage, if one does."""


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
    least_points: int = 0

    @property
    def subject(self) -> str:
        if self.is_meeting:
            return "The group"
        return "The speakers" if self.several_speakers else "The speaker"

    @property
    def passages(self) -> list[Passage]:
        return [candidate.passage for candidate in self.candidates]

    @property
    def picks(self) -> list[Pick]:
        """Those that are sure to be needed."""
        gists = (pick for pick in self.spare if pick.kind is Kind.GIST)
        return [*self.lists, *(pick for picks in self.by_section for pick in picks), *gists]

    def still_needed(self, text: str, done: Container[Pick]) -> list[Pick]:
        """Enough spare points to bring `text` to its length, if some of them fail the check."""
        missing = (self.words or 0) - len(text.split())
        count = math.ceil(1.3 * missing / _SENTENCE_WORDS) if missing > _SENTENCE_WORDS / 2 else 0
        return [p for p in self.spare if p.kind is Kind.POINT and p not in done][:count]

    def section_of(self, pick: Pick) -> Section:
        position = pick.candidate.position
        return next(
            s for s in self.sections if s.candidates and position <= s.candidates[-1].position
        )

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
    ) -> Summary:
        def listed(kind: Kind) -> tuple[Point, ...]:
            return tuple(filter(None, (wording(pick) for pick in self.lists if pick.kind is kind)))

        chapters = chapters or [section.chapter for section in self.sections]
        sentences = self._fitted(overview, wording) if self.words else tuple(overview)
        return Summary(
            joined(sentences),
            listed(Kind.POINT),
            tuple(
                chapter if chapter.sentences else told(chapter, filter(None, map(wording, picks)))
                for chapter, picks in zip(chapters, self.by_section, strict=True)
            ),
            sentences,
            listed(Kind.STEP),
            listed(Kind.DECISION),
            listed(Kind.ACTION),
        )

    def _fitted(self, overview: Sequence[Point], wording: Wording) -> tuple[Point, ...]:
        """The overview and then further points in time order, as near to `words` as they come."""
        further = [(pick.candidate.position, wording(pick)) for pick in self.spare]
        chosen: dict[Point, int] = {}
        room = self.words or 0
        for position, point in [*((-1, point) for point in overview), *further]:
            if not point or (position >= 0 and any(restates(point.text, [p.text]) for p in chosen)):
                continue
            if not point.quoted:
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
    for_writer: bool = False,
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
    return _with_picks(draft, points, for_writer) if candidates else draft


def _with_picks(draft: Draft, points: int | None, for_writer: bool) -> Draft:
    candidates = in_context(draft.candidates) if for_writer else draft.candidates
    apart = min(_MOST_APART, count_words(candidates) // 20) if for_writer else 0
    taken = [] if for_writer or draft.words else draft.overview
    lists = [] if draft.words else _outcomes(draft)
    if points is not None or draft.words:
        chosen = spread(candidates, points or 0, besides=taken)
    else:
        taken = [*taken, *(pick.candidate for pick in lists)]
        usual = usual_points(candidates) * (0.8 if for_writer and draft.sections else 1)
        chosen = spread(candidates, round(usual), besides=taken, apart=apart)
        chosen = [c for c in chosen if c.clear] or best(chosen or candidates, _LEAST_POINTS)
    least = _LEAST_POINTS if points is None else points
    draft = replace(draft, lists=lists + _as_picks(chosen), least_points=least)
    taken = [*taken, *chosen]
    if draft.words:
        spare = _spare_picks(draft, candidates, for_writer)
        return replace(draft, by_section=[[] for _ in draft.sections], spare=spare)
    by_section = [_section_picks(section, taken, for_writer) for section in draft.sections]
    return replace(draft, by_section=by_section)


def _section_picks(section: Section, taken: Sequence[Candidate], for_writer: bool) -> list[Pick]:
    own = section.candidates
    if not for_writer:
        fresh = [candidate for candidate in best(own, 1, besides=taken) if candidate.clear]
        return _as_picks(fresh or best(own, 1))
    picks = _as_picks(best(own, 1, besides=taken) or best(own, 1), Kind.GIST)
    has_point = own and any(own[0].position <= c.position <= own[-1].position for c in taken)
    if count_words(own) >= _FACT_WORDS and not has_point:
        fresh = best(in_context(own), 1, besides=[picks[0].candidate], apart=_MOST_APART)
        picks += _as_picks(candidate for candidate in fresh if candidate.clear)
    return picks


def _spare_picks(draft: Draft, candidates: Sequence[Candidate], for_writer: bool) -> list[Pick]:
    """A few more than will fit, since some fail the check."""
    count = (draft.words or 0) // _SENTENCE_WORDS + 2
    main = draft.main_sections()[: max(count - 2, _LEAST_GISTS)] if for_writer else []
    gists = _as_picks((best(draft.sections[i].candidates, 1)[0] for i in main), Kind.GIST)
    apart = min(_MOST_APART, count_words(candidates) // (3 * count + 1)) if for_writer else 0
    chosen = spread(candidates, count, apart=apart)
    return gists + _as_picks(sorted(chosen, key=lambda c: (not c.clear, -c.score)))


def _outcomes(draft: Draft) -> list[Pick]:
    if not draft.is_meeting:
        return _as_picks(genres.find_steps(draft.candidates, draft.title), Kind.STEP)
    decisions, actions = genres.find_outcomes(draft.candidates)
    return _as_picks(decisions, Kind.DECISION) + _as_picks(actions, Kind.ACTION)


def _as_picks(candidates: Iterable[Candidate], kind: Kind = Kind.POINT) -> list[Pick]:
    return [Pick(kind, candidate) for candidate in candidates]
