"""Draws training examples from each kind of labelled text."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from vidgist.stages.core.spelling import TITLES, bare, split_clitic
from vidgist.stages.tagging.labels import Case, Entity, Mark, Role
from vidgist.train.tagger import corpora, teacher
from vidgist.train.tagger.labelled import (
    NO_SENTENCE_END,
    NOT_PERSON,
    PERSON,
    SENTENCE_END,
    Allowed,
    Example,
    Labelled,
    read_written,
    respell,
)
from vidgist.train.tagger.names import NamePool

HERE = Path(__file__).parent
CONTENT: Allowed = (Role.CONTENT,)

# Podcasts hold unmarked adverts and greetings, so nothing is assumed near these words.
_MAYBE_NOT_CONTENT = re.compile(
    r"sponsor|subscrib|patreon|\.com|promo|^welcome$|^listening$|^itunes$|^episode$|^trial$"
)
_SPEECH_SHARES = {"changelog": 50, "podcasts": 26, "earnings": 7, "committees": 17}
_NAME_SHARES = {"people_spoken": 31, "people_written": 38, "lookalikes": 27, "titles": 4}
_PLACEHOLDER = re.compile(r"\{(first|last|full)(\d?)\}")


class Sources:
    def __init__(self, data: Path, wordnet: Path, work: Path) -> None:
        self._names = NamePool(wordnet)
        self._speech = {
            name: list(map(_taught, found, teacher.entity_scores(found, work / f"{name}.json")))
            for name, found in corpora.cased_speech(data).items()
        }
        self._mentions = _mentions([words for found in self._speech.values() for words in found])
        self._how2 = [read_written(words, cased=False) for words in corpora.punctuated_how2(data)]
        labels = {row["id"]: row for row in corpora.read_rows(HERE / "how2_labels.jsonl")}
        self._edges = [
            _labelled_how2(row["text"], labels[row["id"]])
            for row in corpora.read_rows(data / "how2" / "train.jsonl.gz")
            if row["id"] in labels
        ]
        self._tweets = list(map(_tweet, corpora.read_rows(data / "ner" / "wnut17_train.jsonl.gz")))
        self._passages = {
            path.stem: path.read_text("utf-8").splitlines()
            for path in (HERE / "passages").glob("*.txt")
        }

    def draw(self, rng: random.Random) -> Example:
        shares: dict[Callable[[random.Random], Example], float] = {
            self._any_speech: 30,
            self._mention: 13,
            self._punctuated_how2: 3,
            self._how2_edge: 21,
            self._boilerplate: 9,
            self._name_sentence: 20,
            self._any_tweet: 4,
        }
        example = rng.choices(list(shares), list(shares.values()))[0](rng)
        return replace(example, words=respell(example.words, rng))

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

    def _mention(self, rng: random.Random) -> Example:
        words, at = rng.choice(rng.choice(self._mentions))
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
        if rng.random() < 0.1:
            return Example(words[: rng.randint(25, 50)] + words[-rng.randint(25, 50) :], True, True)
        if rng.random() < 0.5:
            return Example(words[:length], opens=True)
        return Example(words[-length:], closes=True)

    def _boilerplate(self, rng: random.Random) -> Example:
        kind = rng.choice(["openings", "closings", "middles"])
        words = self._fill(rng.choice(self._passages[kind]), rng)
        extra = self._speech_words(rng, rng.randint(10, 60)) if rng.random() < 0.3 else []
        if kind == "openings":
            return Example(words + extra, opens=True)
        return Example(_whole_sentences(extra) + words, closes=kind == "closings")

    def _name_sentence(self, rng: random.Random) -> Example:
        kind = rng.choices(list(_NAME_SHARES), list(_NAME_SHARES.values()))[0]
        words = self._fill(rng.choice(self._passages[kind]), rng)
        if rng.random() < {"people_written": 0.9, "titles": 1}.get(kind, 0.5):
            if rng.random() < 0.3:
                words = [replace(word, role=()) for word in words]
            return Example(words, opens=rng.random() < 0.7, closes=rng.random() < 0.7)
        around = rng.choice(self._edges)[20:50]
        cut = len(_whole_sentences(around))
        return Example(around[:cut] + words + around[cut:])

    def _any_tweet(self, rng: random.Random) -> Example:
        return Example(self._swap_names(rng.choice(self._tweets), rng), opens=True, closes=True)

    def _fill(self, passage: str, rng: random.Random) -> list[Labelled]:
        """Label a passage by its markup, with random names for its placeholders."""
        people = {digit: self._names.person(rng) for _, digit in _PLACEHOLDER.findall(passage)}

        def name(found: re.Match[str]) -> str:
            first, last = people[found[2]]
            return {"first": f"\0{first}", "last": f"\0{last}"}.get(found[1], f"\0{first} \0{last}")

        passage = re.sub(r"\{=(\w+)\}", "\0\\1", passage)  # A name that is also a word.
        role, marked = Role.CONTENT, []
        for piece in _PLACEHOLDER.sub(name, passage).split():
            if opened := re.search(r"<(intro|outro|sponsor|promotion)>", piece):
                role = Role[opened[1].upper()]
            marked.append((re.sub(r"</?[a-z]+>|\0", "", piece), "\0" in piece, role))
            if "</" in piece:
                role = Role.CONTENT
        marked = [row for row in marked if row[0]]
        labelled = []
        for word, (text, is_name, role) in zip(
            read_written([row[0] for row in marked]), marked, strict=True
        ):
            entity: Allowed = NOT_PERSON if text[0].isupper() else (Entity.NONE,)
            if is_name:
                word, entity = replace(word, case=(Case.TITLE,)), PERSON
            elif re.fullmatch(r"[A-Z]\.|Jr\.,?|[IVX]{2,4}\W?", text):
                entity = ()
            labelled.append(replace(word, entity=entity, role=(role,)))
        return labelled

    def _swap_names(self, words: list[Labelled], rng: random.Random) -> list[Labelled]:
        """Replace people, so that context must tell, and places, so that rare is not enough."""
        swapped: list[Labelled] = []
        for entity, group in groupby(words, lambda word: word.entity):
            run = list(group)
            if entity == PERSON and rng.random() < 0.55:
                first, last = self._names.person(rng)
                after_title = bool(swapped) and bare(swapped[-1].text) in TITLES
                alone = last if after_title or rng.random() < 0.25 else first
                new = [alone] if len(run) == 1 else [first, last]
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


def _taught(words: list[str], scores: teacher.Scores) -> list[Labelled]:
    """Cased speech with the teacher's labels, where it is sure and agrees with itself."""
    votes: dict[str, list[float]] = {}
    for at, row in scores.items():
        votes.setdefault(split_clitic(words[at]).core, []).append(row[0])
    unsure = set(range(150)) | set(range(len(words) - 200, len(words)))
    for at, text in enumerate(words):
        if _MAYBE_NOT_CONTENT.search(bare(text)):
            unsure.update(range(at - 100, at + 60))
    labelled = []
    for at, word in enumerate(read_written(words)):
        stem = split_clitic(word.text).core
        usually = sum(votes[stem]) / len(votes[stem]) if stem in votes else 0.0
        person, organization, place = scores.get(at, (usually, 0.0, 0.0))
        entity: Allowed = ()
        if stem.lower() in TITLES or stem in ("God", "Lord", "Gosh"):
            entity = (Entity.NONE,)
        elif person > 0.6 and usually > 0.5:
            entity = PERSON
            word = replace(word, case=(Case.TITLE,))
        elif person < 0.2 and usually < 0.3:
            entity = NOT_PERSON if at in scores or word.case == (Case.UPPER,) else (Entity.NONE,)
            for label, chance in ((Entity.ORGANIZATION, organization), (Entity.PLACE, place)):
                entity = (label,) if chance > 0.7 else entity
            if at in scores and organization + place < 0.2:
                entity = (Entity.NONE,)
        labelled.append(replace(word, entity=entity, role=() if at in unsure else CONTENT))
    return labelled


def _mentions(documents: list[list[Labelled]]) -> list[list[tuple[list[Labelled], int]]]:
    """Where each name occurs. Drawing by name keeps a show's hosts from crowding out the rest."""
    places: dict[str, list[tuple[list[Labelled], int]]] = {}
    for words in documents:
        for at, word in enumerate(words):
            if word.entity == PERSON:
                places.setdefault(bare(word.text), []).append((words, at))
    return [found for found in places.values() for _ in range(round(len(found) ** 0.6))]


def how2_words(text: str) -> Iterator[tuple[str, bool]]:
    """The words of a row of How2's training split, and whether each ends a sentence."""
    for line in text.splitlines():
        words = corpora.restore_apostrophes(line).split()
        yield from ((word, at == len(words)) for at, word in enumerate(words, 1))


def _labelled_how2(text: str, labels: dict[str, Any]) -> list[Labelled]:
    """Only the first and last words of a video were read by the labeller."""
    words = list(how2_words(text))
    roles: dict[int, Allowed] = {}
    for role, start, stop in labels["spans"]:
        roles |= dict.fromkeys(range(start, stop), (Role[role.upper()],) if role else ())
    labelled = []
    for at, (word, ends) in enumerate(words):
        was_read = not labels["unread"][0] <= at < labels["unread"][1]
        entity = PERSON if at in labels["names"] else NOT_PERSON if was_read else ()
        mark = (
            SENTENCE_END
            if ends
            else (Mark.NONE,)
            if entity == PERSON and at + 1 in labels["names"]
            else NO_SENTENCE_END
        )
        case: Allowed = (Case.TITLE,) if entity == PERSON else ()
        labelled.append(Labelled(word + "." * ends, mark, case, entity, roles.get(at, CONTENT)))
    return labelled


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


def _tweet(row: dict[str, Any]) -> list[Labelled]:
    people = [(span["start"], span["end"]) for span in row["entities"] if span["label"] == "PER"]
    return [
        Labelled(
            found[0],
            entity=()
            if found[0][0] in "@#"
            else PERSON
            if any(start <= found.start() < end for start, end in people)
            else NOT_PERSON,
        )
        for found in re.finditer(r"\S+", row["text"])
    ]


def _whole_sentences(words: list[Labelled]) -> list[Labelled]:
    return words[: max((at + 1 for at, word in enumerate(words) if word.ends_sentence), default=0)]
