"""Finds everything to mask in the passages of one recording, with one label a person."""

import re
from collections.abc import Iterator, Sequence
from itertools import count

from vidgist.stages.anonymize import history
from vidgist.stages.anonymize.edits import edit_text
from vidgist.stages.anonymize.links import written_details
from vidgist.stages.anonymize.mentions import Mention, find_mentions, runs
from vidgist.stages.anonymize.numbers import numbers
from vidgist.stages.anonymize.passage import Passage, fold, is_ordinary, keys_of
from vidgist.stages.anonymize.people import Name, People, Person
from vidgist.stages.anonymize.phrases import find_phrases
from vidgist.stages.anonymize.record import Anonymized, AnonymizeOptions, Edit
from vidgist.stages.anonymize.speakers import speaker_name
from vidgist.stages.anonymize.spoken import spoken_details
from vidgist.stages.anonymize.streets import street_addresses
from vidgist.stages.tagging.labels import Entity

_PERSON_LABEL = re.compile(r"\[Person (\d{1,6})\]")
_ENTITY_FOUND = 0.3
_SPELLED_OUT = re.compile(r"(?<![\w'’])[^\W\d_](?:(?:[-. ]|, |\. (?!I ))[^\W\d_](?![\w'’])){2,}")


class Masks:
    def __init__(
        self,
        passages: Sequence[Passage],
        options: AnonymizeOptions,
        *,
        speakers: Sequence[str] = (),
        earlier: Anonymized | None = None,
    ) -> None:
        """The people of an `earlier` pass keep their labels, and only its figures stay."""
        self._options = options
        self._keep = [keys_of(name) for name in options.keep_names]
        self.edits = {passage: list(self._details(passage)) for passage in passages}
        self.names: dict[str, dict[str, None]] = {}
        self.kept_names: dict[str, None] = {}

        labelled = earlier.names if earlier else {}
        labels = {
            keys_of(spelling): label
            for label, spellings in labelled.items()
            for spelling in spellings
            if keys_of(spelling)
        }
        speaking = {label: name for label in speakers if (name := speaker_name(label))}
        known = [*labels, *speaking.values()]
        hidden = {
            passage: {at for edit in edits for at in range(edit.start, edit.end)}
            for passage, edits in self.edits.items()
        }
        found = find_mentions(passages, known)
        mentions = [
            mention
            for mention in found
            if not hidden[mention.passage].issuperset(range(*mention.span))
        ]
        people = People([*known, *(mention.keys for mention in mentions)])
        for name, label in labels.items():
            people.sharing(name)[0].label = label
        voices = {label: people.sharing(name)[0] for label, name in speaking.items()}
        for person in voices.values():
            person.speaks = True
        owners = [people.resolve(mention.keys) for mention in mentions]
        for mention, person in zip(mentions, owners, strict=True):
            person.mentions.append(mention)

        texts = [*(passage.text for passage in passages), *speakers, *labelled]
        taken = [int(number) for text in texts for number in _PERSON_LABEL.findall(text)]
        self._numbers = count(max(taken, default=0) + 1)
        self._kept = {p for p in people.all if any(_ends_with(p.name, n) for n in self._keep)}
        self._kept_forms = {*self._keep, *map(keys_of, earlier.kept_names if earlier else ())}
        self._figures = set(
            () if earlier or options.mask_everyone else filter(history.is_historical, people.all)
        )
        self.speakers = {label: self._speaker_label(label, voices.get(label)) for label in speakers}
        for mention, person in zip(mentions, owners, strict=True):
            # A name that a masked person shares could mean either, and doubt means masking.
            sharers = [person, *people.sharing(mention.keys)]
            owner = next((each for each in sharers if not self._stays(mention, each)), None)
            if owner is None:
                self.kept_names[mention.text] = None
            elif not history.is_named_thing(mention, owner):
                label = self._label(owner, mention.text)
                self.edits[mention.passage].append(Edit(*mention.span, label))
        for passage, edits in self.edits.items():
            edits += _spelled_out(passage, people)

    def _stays(self, mention: Mention, person: Person) -> bool:
        return (
            person in self._kept
            or mention.keys in self._kept_forms
            or (person in self._figures and history.names_figure(mention, person))
        )

    def _label(self, person: Person, spelling: str) -> str:
        person.label = person.label or f"[Person {next(self._numbers)}]"
        self.names.setdefault(person.label, {})[spelling] = None
        return person.label

    def _speaker_label(self, label: str, person: Person | None) -> str:
        if person is None:
            return edit_text(label, [*written_details(label), *numbers(label), *self._terms(label)])
        name = " ".join(person.name).title()
        if person in self._kept:  # The rest of the label may name someone else.
            return next((label[e.start : e.end] for e in find_phrases(label, [name], "")), name)
        self._label(person, name)
        return self._label(person, label)

    def _details(self, passage: Passage) -> Iterator[Edit]:
        for find in (written_details, spoken_details, street_addresses, numbers, self._terms):
            yield from find(passage.text)
        if self._options.mask_organizations:
            yield from self._entities(passage, Entity.ORGANIZATION, "[Organization]")
        if self._options.mask_places:
            yield from self._entities(passage, Entity.PLACE, "[Place]")

    def _terms(self, text: str) -> Iterator[Edit]:
        return find_phrases(text, self._options.mask_terms, "[Hidden]")

    def _entities(self, passage: Passage, kind: Entity, label: str) -> Iterator[Edit]:
        is_found = (passage.chances[:, kind] >= _ENTITY_FOUND).tolist()
        rare = {
            atom.key for atom in passage.atoms if is_found[atom.word] and not is_ordinary(atom.key)
        }
        flagged = [is_found[atom.word] or atom.key in rare for atom in passage.atoms]
        for run in runs(passage, flagged):
            if run.keys not in self._keep:
                yield Edit(*run.span, label)


def _spelled_out(passage: Passage, people: People) -> Iterator[Edit]:
    """As in "Kowalski, K-O-W-A-L-S-K-I"."""
    for found in _SPELLED_OUT.finditer(passage.text):
        if label := next((p.label for p in people.sounding_like(fold(found[0])) if p.label), None):
            yield Edit(*found.span(), label)


def _ends_with(name: Name, kept: Name) -> bool:
    """Keeping "Rivera" keeps Sam Rivera."""
    return bool(kept) and kept == name[-len(kept) :]
