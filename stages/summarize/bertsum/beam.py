"""Beam search over many documents at once, with a length penalty and trigram blocking."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from vidgist.stages.networks.bertsum.config import Decoding, Specials
from vidgist.stages.networks.bertsum.inputs import Integers

Word = tuple[int, ...]
Expected = dict[tuple[int, int], float]
"""By a token and a count, the chance that a summary holds the token more often than that."""


class Decoder(Protocol):
    def step(self, written: Integers) -> tuple[Integers, NDArray[np.float32]]:
        """The likeliest next tokens and their log-chances, each (documents, beams, choices)."""

    def keep(self, rows: list[int], documents: list[int]) -> None:
        """Go on with these beams, which belong to these of the present documents."""


class Beam(NamedTuple):
    tokens: tuple[int, ...]
    log_chance: float = 0.0
    """With its rewards, if there are any."""
    words: tuple[Word, ...] = ()
    """The last three; the very last may get more pieces."""
    trigrams: frozenset[tuple[Word, ...]] = frozenset()

    def extended(self, token: int, log_chance: float, starts_word: bool) -> "Beam":
        if starts_word or not self.words:
            words, trigrams = (*self.words[-2:], (token,)), self.trigrams | {self.words}
        else:
            words, trigrams = (*self.words[:-1], (*self.words[-1], token)), self.trigrams
        return Beam((*self.tokens, token), log_chance, words, trigrams)

    @property
    def repeats(self) -> bool:
        return len(self.words) == 3 and self.words in self.trigrams


@dataclass(frozen=True, slots=True)
class Search:
    decoding: Decoding
    specials: Specials
    starts_word: Callable[[int], bool]

    def run(self, decoder: Decoder, expected: Sequence[Expected]) -> list[list[Beam]]:
        """For each document, its finished beams, the best first."""
        count = len(expected)
        finished: list[list[Beam]] = [[] for _ in range(count)]
        alive = {document: [Beam((self.specials.cls,))] for document in range(count)}
        while alive:
            beams = [beam for own in alive.values() for beam in own]
            tokens, totals = decoder.step(np.array([beam.tokens for beam in beams]))
            width = tokens.shape[1]
            totals = totals + np.array([beam.log_chance for beam in beams]).reshape(-1, width, 1)
            rows, kept = [], []
            for at, (document, own) in enumerate(list(alive.items())):
                if expected[document]:
                    totals[at] += self._rewards(own, tokens[at], expected[document])
                going = self._advance(own, tokens[at], totals[at], finished[document])
                if not going:
                    del alive[document]
                    continue
                # Every document has as many rows; the spare ones can never win.
                spare = going[0][0], going[0][1]._replace(log_chance=-np.inf)
                going += [spare] * (self.decoding.beams - len(going))
                rows += [at * width + parent for parent, _ in going]
                alive[document] = [beam for _, beam in going]
                kept.append(at)
            if alive:
                decoder.keep(rows, kept)
        return [sorted(own, key=self.score, reverse=True) for own in finished]

    def score(self, beam: Beam) -> float:
        return float(beam.log_chance / ((4 + len(beam.tokens)) / 6) ** self.decoding.length_penalty)

    def _rewards(
        self, beams: list[Beam], tokens: Integers, expected: Expected
    ) -> NDArray[np.float64]:
        chances = [
            [expected.get((token, beam.tokens.count(token)), 0.0) for token in choices]
            for beam, choices in zip(beams, tokens.tolist(), strict=True)
        ]
        return self.decoding.consensus * (np.minimum(chances, 1) - self.decoding.break_even)

    def _advance(
        self, beams: list[Beam], tokens: Integers, totals: NDArray[np.float64], finished: list[Beam]
    ) -> list[tuple[int, Beam]]:
        """The beams that go on, each with its parent. None when the document is done."""
        decoding, specials = self.decoding, self.specials
        length = len(beams[0].tokens)
        unwritable = specials.pad, specials.cls, specials.unknown
        order = np.argsort(-totals, axis=None, kind="stable")
        going: list[tuple[int, Beam]] = []
        for parent, token, total in zip(
            (order // totals.shape[1]).tolist(),
            tokens.ravel()[order].tolist(),
            totals.ravel()[order].tolist(),
            strict=True,
        ):
            if len(going) == decoding.beams or total == -np.inf:
                break
            if token == specials.sep:
                if length > decoding.min_tokens:
                    finished.append(beams[parent].extended(token, total, True))
            elif token not in unwritable:
                beam = beams[parent].extended(token, total, self.starts_word(token))
                if not (decoding.block_trigrams and beam.repeats):
                    going.append((parent, beam))
        if not going or length >= decoding.max_tokens:
            finished[:] = finished or [beam for _, beam in going] or beams[:1]
            return []
        # A beam may yet earn rewards, but hardly more than one sure token's.
        hope = self.score(going[0][1]) + (decoding.consensus if decoding.samples else 0)
        beaten = bool(finished) and max(map(self.score, finished)) >= hope
        return [] if beaten else going
