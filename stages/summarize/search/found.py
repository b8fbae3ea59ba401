"""What a search gives."""

from dataclasses import dataclass

from vidgist.stages.summarize.passages import Passage

NOT_COVERED = "The recording does not cover this question."

_REPEATS = 0.7
"""The share of its terms that a quote may have in common with another."""
_WORTH_QUOTING = 0.4
"""As a share of the best score."""


@dataclass(frozen=True, slots=True)
class Hit:
    passage: Passage
    recording: int
    index: int
    """Its place among that recording's passages."""
    score: float
    """How well it answers when it is quoted alone."""


@dataclass(frozen=True, slots=True)
class Found:
    hits: tuple[Hit, ...] = ()
    """In the order of the recordings. There are none if these do not cover the question."""
    general: bool = False
    """The question is about the whole, for which the hits stand."""

    def stretches(self) -> list[list[Hit]]:
        """The hits, in runs that were said without a break."""
        runs: list[list[Hit]] = []
        for hit in self.hits:
            last = runs[-1][-1] if runs else None
            if last and (last.recording, last.index + 1) == (hit.recording, hit.index):
                runs[-1].append(hit)
            else:
                runs.append([hit])
        return runs

    def quotes(self, words: int = 80) -> list[Hit]:
        """The best hits, in order: at least one, and otherwise no more than `words` words."""
        chosen: list[Hit] = []
        for hit in sorted(self.hits, key=lambda hit: -hit.score):
            if chosen and (
                hit.score < _WORTH_QUOTING * chosen[0].score
                or hit.passage.length > words
                or any(_repeats(hit.passage, other.passage) for other in chosen)
            ):
                continue
            chosen.append(hit)
            words -= hit.passage.length
        return sorted(chosen, key=lambda hit: (hit.recording, hit.index))


def _repeats(passage: Passage, other: Passage) -> bool:
    terms = set(passage.terms)
    return len(terms.intersection(other.terms)) >= _REPEATS * len(terms)
