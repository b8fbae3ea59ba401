"""Turns each kind of evidence into labelled words."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from vidgist.corpora import plain
from vidgist.stages.core.spelling import TITLES, bare, split_clitic
from vidgist.stages.tagging.labels import Case, Entity, Mark, Role
from vidgist.train.tagger import teacher
from vidgist.train.tagger.labelled import (
    NO_SENTENCE_END,
    NOT_PERSON,
    PERSON,
    SENTENCE_END,
    Allowed,
    Labelled,
    read_written,
)
from vidgist.train.tagger.names import NamePool

CONTENT: Allowed = (Role.CONTENT,)

# Podcasts hold unmarked adverts and greetings, so nothing is assumed near these words.
_MAYBE_NOT_CONTENT = re.compile(
    r"sponsor|subscrib|patreon|\.com|promo|^welcome$|^listening$|^itunes$|^episode$|^trial$"
)
# Products that the teacher takes for people.
_NOT_PEOPLE = frozenset((Path(__file__).parent / "not_people.txt").read_text("utf-8").split())
_PLACEHOLDER = re.compile(r"\{(first|last|full)(\d?)\}")


def from_passage(passage: str, names: NamePool, rng: random.Random) -> list[Labelled]:
    """Label a passage by its markup, with random names for its placeholders."""
    people = {digit: names.person(rng) for _, digit in _PLACEHOLDER.findall(passage)}

    def name(found: re.Match[str]) -> str:
        first, last = people[found[2]]
        chosen = {"first": first, "last": last, "full": f"{first} {last}"}[found[1]]
        return " ".join(f"\0{part}" for part in chosen.split())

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


def from_teacher(words: list[str], scores: teacher.Scores) -> list[Labelled]:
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
        elif stem in _NOT_PEOPLE:
            entity = NOT_PERSON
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


def _how2_words(text: str) -> Iterator[tuple[str, bool]]:
    """The words of a row of How2's training split, and whether each ends a sentence."""
    for line in text.splitlines():
        words = plain(line).split()
        yield from ((word, at == len(words)) for at, word in enumerate(words, 1))


def from_how2(text: str, labels: dict[str, Any]) -> list[Labelled]:
    """Only the first and last words of a video were read by the labeller."""
    words = list(_how2_words(text))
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


def from_tweet(row: dict[str, Any]) -> list[Labelled]:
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
