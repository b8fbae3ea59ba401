"""Draws training examples from each kind of labelled text."""

import random
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby, takewhile
from pathlib import Path

from vidgist.stages.core.spelling import TITLES, bare, split_clitic
from vidgist.stages.tagging.labels import Case, Entity, Mark
from vidgist.train.tagger import corpora, teacher
from vidgist.train.tagger.labelled import (
    NOT_PERSON,
    PERSON,
    Example,
    Labelled,
    read_written,
    respell,
)
from vidgist.train.tagger.labelling import (
    CONTENT,
    from_how2,
    from_passage,
    from_teacher,
    from_tweet,
)
from vidgist.train.tagger.names import NamePool

HERE = Path(__file__).parent

_SPEECH_SHARES = {"changelog": 50, "podcasts": 26, "earnings": 7, "committees": 17}
_NAME_SHARES = {"people_spoken": 31, "people_written": 38, "lookalikes": 27, "titles": 4}
_SIGN_OFFS = ["closings"] * 3 + ["scripted_closings"]


class Sources:
    def __init__(self, data: Path, wordnet: Path, work: Path) -> None:
        self._names = NamePool(wordnet)
        self._speech = {
            name: list(
                map(from_teacher, found, teacher.entity_scores(found, work / f"{name}.json"))
            )
            for name, found in corpora.cased_speech(data).items()
        }
        documents = [words for found in self._speech.values() for words in found]
        self._people = _mentions(documents, lambda word: word.entity == PERSON)
        self._things = _mentions(documents, _is_named_thing)
        self._how2 = [read_written(words, cased=False) for words in corpora.punctuated_how2(data)]
        labels = {row["id"]: row for row in corpora.read_rows(HERE / "how2_labels.jsonl")}
        self._edges = [
            from_how2(row["text"], labels[row["id"]])
            for row in corpora.read_rows(data / "how2" / "train.jsonl.gz")
            if row["id"] in labels
        ]
        self._tweets = list(
            map(from_tweet, corpora.read_rows(data / "ner" / "wnut17_train.jsonl.gz"))
        )
        self._passages = {
            path.stem: path.read_text("utf-8").splitlines()
            for path in (HERE / "passages").glob("*.txt")
        }

    def draw(self, rng: random.Random) -> Example:
        shares: dict[Callable[[random.Random], Example], float] = {
            self._any_speech: 20,
            self._bare_speech: 22,
            self._mention: 26,
            self._punctuated_how2: 3,
            self._how2_edge: 21,
            self._boilerplate: 8,
            self._grafted_boilerplate: 5,
            self._name_sentence: 20,
            self._any_tweet: 4,
        }
        example = rng.choices(list(shares), list(shares.values()))[0](rng)
        return (
            example if example.is_spelled else replace(example, words=respell(example.words, rng))
        )

    def _speech_words(self, rng: random.Random, length: int) -> list[Labelled]:
        """A run of cased speech that starts with a sentence."""
        corpus = self._speech[rng.choices(list(_SPEECH_SHARES), list(_SPEECH_SHARES.values()))[0]]
        words = rng.choices(corpus, list(map(len, corpus)))[0]
        start = rng.randrange(max(len(words) - length, 1))
        while start and not words[start - 1].ends_sentence:
            start -= 1
        return self._swap_names(words[start : start + length], rng)

    def _any_speech(self, rng: random.Random) -> Example:
        words = self._speech_words(rng, rng.randint(60, 160))
        opens, closes = rng.random() < 0.15, rng.random() < 0.15
        ends = [at + 1 for at, word in enumerate(words) if word.ends_sentence]
        stop = rng.choice(ends) if closes and ends else len(words)
        return Example(words[0 if opens else rng.randrange(stop // 4 + 1) : stop], opens, closes)

    def _bare_speech(self, rng: random.Random) -> Example:
        """Punctuation is the slowest head to learn, and only bare words teach it."""
        example = self._any_speech(rng)
        words = [replace(word, text=text) for word in example.words if (text := bare(word.text))]
        return replace(example, words=words or example.words, is_spelled=True)

    def _mention(self, rng: random.Random) -> Example:
        words, at = rng.choice(rng.choice(rng.choice([self._people, self._things])))
        passage = words[max(at - rng.randint(6, 22), 0) : at + rng.randint(6, 18)]
        return Example(self._swap_names(passage, rng))

    def _punctuated_how2(self, rng: random.Random) -> Example:
        words = rng.choice(self._how2)
        start = rng.randrange(max(len(words) - 110, 1))
        return Example(words[start : start + 110], start == 0, start + 110 >= len(words))

    def _how2_edge(self, rng: random.Random) -> Example:
        words = self._swap_names(rng.choice(self._edges), rng)
        length = rng.randint(38, 58) if rng.random() < 0.85 else 140
        if rng.random() < 0.25:
            words = _as_whisper_writes(words)
        if rng.random() < 0.04:
            return Example(_up_to_first_content(words[:60]), opens=True, closes=True)
        if rng.random() < 0.1:
            return Example(words[: rng.randint(25, 50)] + words[-rng.randint(25, 50) :], True, True)
        if rng.random() < 0.5:
            return Example(words[:length], opens=True)
        return Example(words[-length:], closes=True)

    def _boilerplate(self, rng: random.Random) -> Example:
        kind = rng.choice(["openings", "middles", rng.choice(_SIGN_OFFS)])
        words = self._passage(kind, rng)
        extra = self._speech_words(rng, rng.randint(10, 60)) if rng.random() < 0.3 else []
        if kind == "openings" and rng.random() < 0.2:  # A clip that ends with its first statement.
            return Example(_up_to_first_content(words), opens=True, closes=True)
        if kind == "openings":
            return Example(words + extra, opens=True)
        return Example(_whole_sentences(extra) + words, closes=kind != "middles")

    def _grafted_boilerplate(self, rng: random.Random) -> Example:
        """Written greetings and sign-offs around real speech, so that style is no clue."""
        content = rng.choice(self._edges)[25:-25] if rng.random() < 0.6 else []
        content = _whole_sentences(content[len(_whole_sentences(content[:25])) :][:50])
        content = content or _whole_sentences(self._speech_words(rng, 45))
        if rng.random() < 0.3:
            opening = self._passage("openings", rng)
            greeting = _whole_sentences(list(takewhile(_has_no_subject, opening)))
            return Example(greeting + content or opening, opens=True)
        for _ in range(rng.choice([1, 1, 2, 3])):
            closing = self._passage(rng.choice(_SIGN_OFFS), rng)
            content = content + list(takewhile(_has_no_subject, closing[::-1]))[::-1]
        return Example(content or closing, closes=True)

    def _name_sentence(self, rng: random.Random) -> Example:
        kind = rng.choices(list(_NAME_SHARES), list(_NAME_SHARES.values()))[0]
        words = self._passage(kind, rng)
        if rng.random() < 0.04:  # Exact repeats throw the untrained encoder off.
            words += _whole_sentences(self._speech_words(rng, 25))
            return Example(words * rng.randint(2, 6))
        if rng.random() < {"people_written": 0.9, "titles": 1}.get(kind, 0.5):
            if rng.random() < 0.3:
                words = [replace(word, role=()) for word in words]
            return Example(words, opens=rng.random() < 0.7, closes=rng.random() < 0.7)
        around = rng.choice(self._edges)[20:50]
        cut = len(_whole_sentences(around))
        return Example(around[:cut] + words + around[cut:])

    def _any_tweet(self, rng: random.Random) -> Example:
        return Example(self._swap_names(rng.choice(self._tweets), rng), opens=True, closes=True)

    def _passage(self, kind: str, rng: random.Random) -> list[Labelled]:
        return from_passage(rng.choice(self._passages[kind]), self._names, rng)

    def _swap_names(self, words: list[Labelled], rng: random.Random) -> list[Labelled]:
        """Replace people, so that context must tell, and places, so that rare is not enough."""
        swapped: list[Labelled] = []
        for entity, group in groupby(words, lambda word: word.entity):
            run = list(group)
            if entity == PERSON and rng.random() < 0.55:
                first, last = self._names.person(rng)
                after_title = bool(swapped) and bare(swapped[-1].text) in TITLES
                alone = last if after_title or rng.random() < 0.25 else first
                new = (alone if len(run) == 1 else f"{first} {last}").split()
            elif entity == (Entity.PLACE,) and rng.random() < 0.3:
                new = self._names.place(rng)
            else:
                new = []
            if not new or len(run) > 2 or any(word.mark != (Mark.NONE,) for word in run[:-1]):
                swapped += run
                continue
            model = replace(run[-1], case=(Case.TITLE,))
            swapped += [replace(model, text=text, mark=(Mark.NONE,)) for text in new[:-1]]
            swapped.append(replace(model, text=new[-1] + split_clitic(model.text).after))
        return swapped


def _is_named_thing(word: Labelled) -> bool:
    return word.entity in (NOT_PERSON, (Entity.ORGANIZATION,)) and word.case == (Case.TITLE,)


def _mentions(
    documents: list[list[Labelled]], is_name: Callable[[Labelled], bool]
) -> list[list[tuple[list[Labelled], int]]]:
    """Where each name occurs. Drawing by name keeps a show's hosts from crowding out the rest."""
    places: dict[str, list[tuple[list[Labelled], int]]] = {}
    for words in documents:
        for at, word in enumerate(words):
            if is_name(word):
                places.setdefault(bare(word.text), []).append((words, at))
    return [found for found in places.values() for _ in range(round(len(found) ** 0.6))]


def _as_whisper_writes(words: list[Labelled]) -> list[Labelled]:
    """Add the capitals that are known. They would give the names away, so those go unscored."""
    written: list[Labelled] = []
    for word in words:
        text = word.text + "," * (word.text in ("hi", "hello", "hey", "okay"))
        if (
            not written
            or written[-1].ends_sentence
            or word.entity == PERSON
            or text[:2] in ("i", "i'")
        ):
            text = text.capitalize()
        written.append(replace(word, text=text, entity=(), case=()))
    return written


def _up_to_first_content(words: list[Labelled]) -> list[Labelled]:
    ends = (at for at, word in enumerate(words, 1) if word.ends_sentence and word.role == CONTENT)
    return words[: next(ends, len(words))]


def _has_no_subject(word: Labelled) -> bool:
    return word.role != CONTENT


def _whole_sentences(words: list[Labelled]) -> list[Labelled]:
    return words[: max((at + 1 for at, word in enumerate(words) if word.ends_sentence), default=0)]
