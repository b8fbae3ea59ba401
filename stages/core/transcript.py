"""The record that passes through every stage."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Literal

Seconds = float
"""A time in the original recording."""

Reason = Literal["intro", "outro", "sponsor", "promotion"]


@dataclass(frozen=True, slots=True)
class Word:
    """A run of text without spaces, with its punctuation attached."""

    text: str
    start: Seconds | None = None
    end: Seconds | None = None


@dataclass(frozen=True, slots=True)
class Sentence:
    """One or more words by one speaker.

    Before punctuation is restored this may be a whole turn or paragraph. Later stages split
    sentences and never join them.
    """

    words: tuple[Word, ...]
    speaker: str | None = None
    removed: Reason | None = None

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def start(self) -> Seconds | None:
        return self.words[0].start

    @property
    def end(self) -> Seconds | None:
        return self.words[-1].end


@dataclass(frozen=True, slots=True)
class Point:
    """A sentence of a summary, with the time of the passage that supports it."""

    text: str
    start: Seconds | None = None
    end: Seconds | None = None
    quoted: bool = False
    """Whether these are the speaker's own words, and not a model's."""


@dataclass(frozen=True, slots=True)
class Chapter:
    title: str
    start: Seconds | None = None
    end: Seconds | None = None
    text: str = ""
    """The chapter's summary; empty for an uploader's chapter."""
    sentences: tuple[Point, ...] = ()
    """`text` sentence by sentence."""


@dataclass(frozen=True, slots=True)
class Transcript:
    sentences: tuple[Sentence, ...]
    """Everything that was said, in order. Trimmed passages stay in place, marked `removed`."""
    title: str | None = None
    chapters: tuple[Chapter, ...] = ()
    language: str = "en"
    """The spoken language. The words are English; any other value means they are translated."""
    warnings: tuple[str, ...] = ()
    tags: str = field(default="", compare=False, repr=False)
    """The tagger's packed reading of `words`, so that one pass serves three stages.

    A stage that adds or drops a word must clear it.
    """

    @property
    def kept(self) -> tuple[Sentence, ...]:
        return tuple(sentence for sentence in self.sentences if sentence.removed is None)

    @property
    def words(self) -> tuple[Word, ...]:
        """Every word, trimmed or not."""
        return tuple(word for sentence in self.sentences for word in sentence.words)

    @property
    def sentence_bounds(self) -> list[int]:
        """Where each sentence starts in `words`, and then where the last one stops."""
        return [0, *accumulate(len(sentence.words) for sentence in self.sentences)]

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.kept)

    @classmethod
    def from_texts(cls, texts: Iterable[str]) -> "Transcript":
        """An untimed transcript with a sentence for each text that is not blank."""
        return cls(tuple(Sentence(words) for text in texts if (words := spread_words(text))))


@dataclass(frozen=True, slots=True)
class Summary:
    text: str
    """The overview, or the answer to a query."""
    points: tuple[Point, ...] = ()
    chapters: tuple[Chapter, ...] = ()
    sentences: tuple[Point, ...] = ()
    """`text` sentence by sentence. Empty if `text` has no passage to point to."""
    steps: tuple[Point, ...] = ()
    """What a how-to tells its viewer to do, in order."""
    decisions: tuple[Point, ...] = ()
    actions: tuple[Point, ...] = ()
    """What people in a meeting undertook, or were asked, to do."""

    @property
    def statements(self) -> tuple[Point, ...]:
        """Every timed sentence, wherever it stands."""
        in_chapters = (sentence for chapter in self.chapters for sentence in chapter.sentences)
        lists = (*self.points, *self.steps, *self.decisions, *self.actions)
        return (*self.sentences, *lists, *in_chapters)


def spread_words(
    text: str, start: Seconds | None = None, end: Seconds | None = None
) -> tuple[Word, ...]:
    """Split `text` into words that share its time span in proportion to their length."""
    pieces = text.split()
    if start is None or end is None or not pieces:
        return tuple(Word(piece) for piece in pieces)
    per_character = max(end - start, 0.0) / sum(len(piece) + 1 for piece in pieces)
    words = []
    for piece in pieces:
        word_end = start + per_character * (len(piece) + 1)
        words.append(Word(piece, round(start, 3), round(word_end, 3)))
        start = word_end
    return tuple(words)
