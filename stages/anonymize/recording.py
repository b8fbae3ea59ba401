"""Finds everything to mask in the passages of one recording, with one label a person."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from vidgist.stages.anonymize import history
from vidgist.stages.anonymize.addresses import addresses
from vidgist.stages.anonymize.edits import edit_text
from vidgist.stages.anonymize.links import phrase_pattern, written_details
from vidgist.stages.anonymize.mentions import find_mentions, runs
from vidgist.stages.anonymize.numbers import numbers
from vidgist.stages.anonymize.passage import Passage, is_ordinary, keys_of
from vidgist.stages.anonymize.people import Name, People, Person
from vidgist.stages.anonymize.record import AnonymizeOptions, Edit
from vidgist.stages.anonymize.speakers import speaker_name
from vidgist.stages.tagging.labels import Entity

_PERSON_LABEL = re.compile(r"\[Person (\d{1,6})\]")
_ENTITY_FOUND = 0.3


class Masks:
    def __init__(
        self,
        passages: Sequence[Passage],
        options: AnonymizeOptions,
        *,
        speakers: Sequence[str] = (),
        labelled: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        """`labelled` holds the people of an earlier pass, who keep their labels."""
        self._options = options
        self._keep = [keys_of(name) for name in options.keep_names]
        self.edits = {passage: list(self._details(passage)) for passage in passages}
        self.names: dict[str, dict[str, None]] = {}
        self.kept_names: dict[str, None] = {}

        earlier = {
            keys_of(spelling): label
            for label, spellings in (labelled or {}).items()
            for spelling in spellings
            if keys_of(spelling)
        }
        speaking = {label: name for label in speakers if (name := speaker_name(label))}
        known = [*earlier, *speaking.values()]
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
        for name, label in earlier.items():
            people.sharing(name)[0].label = label
        voices = {label: people.sharing(name)[0] for label, name in speaking.items()}
        for person in voices.values():
            person.speaks = True
        owners = [people.resolve(mention.keys) for mention in mentions]
        for mention, person in zip(mentions, owners, strict=True):
            person.mentions.append(mention)

        texts = [*(passage.text for passage in passages), *speakers, *(labelled or ())]
        taken = [int(number) for text in texts for number in _PERSON_LABEL.findall(text)]
        self._numbers = count(max(taken, default=0) + 1)
        kept = {p for p in people.all if any(_is_same(p.name, name) for name in self._keep)}
        unlabelled = [person for person in people.all if not person.label]
        figures = set() if options.mask_everyone else set(filter(history.is_historical, unlabelled))
        self.speakers = {
            label: self._speaker_label(label, voices.get(label), kept) for label in speakers
        }
        for mention, person in zip(mentions, owners, strict=True):
            # A name that a masked person shares could mean either, and doubt means masking.
            sharers = [person, *people.sharing(mention.keys)]
            masked = (
                each
                for each in sharers
                if each not in kept
                and not (each in figures and history.names_figure(mention, each))
            )
            owner = next(masked, None)
            if owner is None:
                self.kept_names[mention.text] = None
            elif not history.is_named_thing(mention):
                label = self._label(owner, mention.text)
                self.edits[mention.passage].append(Edit(*mention.span, label))

    def _label(self, person: Person, spelling: str) -> str:
        person.label = person.label or f"[Person {next(self._numbers)}]"
        self.names.setdefault(person.label, {})[spelling] = None
        return person.label

    def _speaker_label(self, label: str, person: Person | None, kept: set[Person]) -> str:
        if person and person not in kept:
            self._label(person, " ".join(person.name).title())
            return self._label(person, label)
        return edit_text(label, [*written_details(label), *numbers(label), *self._terms(label)])

    def _details(self, passage: Passage) -> Iterator[Edit]:
        yield from written_details(passage.text)
        yield from addresses(passage.text)
        yield from numbers(passage.text)
        yield from self._terms(passage.text)
        if self._options.mask_organizations:
            yield from self._entities(passage, Entity.ORGANIZATION, "[Organization]")
        if self._options.mask_places:
            yield from self._entities(passage, Entity.PLACE, "[Place]")

    def _terms(self, text: str) -> Iterator[Edit]:
        for term in self._options.mask_terms:
            yield from (
                Edit(*found.span(), "[Hidden]") for found in phrase_pattern(term).finditer(text)
            )

    def _entities(self, passage: Passage, kind: Entity, label: str) -> Iterator[Edit]:
        is_found = (passage.chances[:, kind] >= _ENTITY_FOUND).tolist()
        rare = {
            atom.key for atom in passage.atoms if is_found[atom.word] and not is_ordinary(atom.key)
        }
        flagged = [is_found[atom.word] or atom.key in rare for atom in passage.atoms]
        for run in runs(passage, flagged):
            if run.keys not in self._keep:
                yield Edit(*run.span, label)


def _is_same(name: Name, kept: Name) -> bool:
    """Keeping "Sam Rivera" keeps "Sam", and keeping "Rivera" keeps "Sam Rivera"."""
    return bool(kept) and (set(name) <= set(kept) or kept == name[-len(kept) :])
