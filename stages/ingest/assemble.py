"""Builds sentences from cues: labels become speakers, sound tags go, words get times."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby

from vidgist.stages.core.errors import InputError
from vidgist.stages.core.spelling import MASK
from vidgist.stages.core.transcript import Sentence, Word, spread_words
from vidgist.stages.ingest.cues import Cue, Piece
from vidgist.stages.ingest.markup import blank_sounds
from vidgist.stages.ingest.options import MAX_WORDS
from vidgist.stages.ingest.speakers import find_speakers, find_turns

_WORD = re.compile(rf"(?:{MASK.pattern}|[^\s\0])+")
_PUNCTUATION = re.compile(r"[.,;:?!…]+")
_SPACED_PUNCTUATION = re.compile(r" [.,?](?:\s|$)")
_ATTACHED_PUNCTUATION = re.compile(r"\w[.,?](?:\s|$)")


def assemble(cues: Sequence[Cue]) -> tuple[Sentence, ...]:
    texts = [cue.text for cue in cues]
    if sum(len(text.split(maxsplit=MAX_WORDS)) for text in texts) > MAX_WORDS:
        raise InputError(f"The text is longer than the limit of {MAX_WORDS:,} words.")
    # Where the format names the speaker, "Word:" is part of what is said, unless it is "MAN:".
    speakers = find_speakers(
        [
            text
            for cue, text in zip(cues, texts, strict=True)
            if text.strip() and (not cue.speaker or re.match(r"[A-Z ]{3,30}:\n", text))
        ]
    )
    builder = _Builder(tokenized=_is_tokenized("\n".join(texts)))
    for cue, text in zip(cues, texts, strict=True):
        if cue.opens:
            builder.close()
        if cue.speaker:
            builder.switch_to(cue.speaker)
        turns = list(find_turns(text, speakers))
        parts, position = [], 0
        for turn in turns:
            parts += [text[position : turn.start], " " * (turn.end - turn.start)]
            position = turn.end
        timed = any(piece.start is not None for piece in cue.pieces[:1])
        speech = blank_sounds("".join(parts) + text[position:], caption=timed)
        turns.reverse()
        for offset, word in _timed_words(cue, speech):
            while turns and turns[-1].start <= offset:
                turn = turns.pop()
                builder.take_turn(turn.speaker or cue.speaker, sure=turn.sure)
            builder.add(word, after_tag="\0" in speech[max(offset - 2, 0) : offset])
        for turn in reversed(turns):
            builder.take_turn(turn.speaker or cue.speaker, sure=turn.sure)
    builder.close()
    return tuple(builder.sentences)


def words_of(piece: Piece) -> tuple[Word, ...]:
    """The words of text that needs no cleaning."""
    return tuple(word for _, word in _timed_words(Cue((piece,)), piece.text))


def _is_tokenized(text: str) -> bool:
    """Whether marks habitually stand apart from words, as in "Okay , so ." """
    spaced = len(_SPACED_PUNCTUATION.findall(text))
    return spaced > 1 and spaced > len(_ATTACHED_PUNCTUATION.findall(text))


def _timed_words(cue: Cue, speech: str) -> Iterator[tuple[int, Word]]:
    """Each word of `speech` with its offset, timed by the pieces that it lies in."""
    ends = list(accumulate(len(piece.text) for piece in cue.pieces))
    for index, group in groupby(_WORD.finditer(speech), lambda m: bisect_right(ends, m.start())):
        matches = list(group)
        last = cue.pieces[bisect_right(ends, matches[-1].end() - 1)]
        stand_ins = " ".join(match[0].replace(" ", "_") for match in matches)
        spread = spread_words(stand_ins, cue.pieces[index].start, last.end)
        for match, word in zip(matches, spread, strict=True):
            yield match.start(), word if word.text == match[0] else replace(word, text=match[0])


class _Builder:
    def __init__(self, *, tokenized: bool) -> None:
        self.sentences: list[Sentence] = []
        self._words: list[Word] = []
        self._speaker: str | None = None
        self._tokenized = tokenized
        self._latest_start = 0.0

    def close(self) -> None:
        if any(character.isalnum() for word in self._words for character in word.text):
            self.sentences.append(Sentence(tuple(self._words), self._speaker))
        self._words = []

    def switch_to(self, speaker: str | None) -> None:
        if speaker is None or speaker != self._speaker:
            self.close()
        self._speaker = speaker

    def take_turn(self, speaker: str | None, *, sure: bool) -> None:
        if sure or not self._words or self._words[-1].text[-1] in ".?!":
            self.switch_to(speaker)

    def add(self, word: Word, *, after_tag: bool) -> None:
        if (after_tag or self._tokenized) and _PUNCTUATION.fullmatch(word.text):
            if self._words and not _PUNCTUATION.match(self._words[-1].text[-1]):
                self._words[-1] = replace(self._words[-1], text=self._words[-1].text + word.text)
            return
        if word.start is not None and word.end is not None:
            # Cues overlap when people do, but later stages rely on words being in order.
            start = self._latest_start = max(word.start, self._latest_start)
            if start != word.start:
                word = Word(word.text, start, max(word.end, start))
        self._words.append(word)
