"""Lets an installed spaCy pipeline add to what the tagger found."""

from functools import cache
from typing import Any

from vidgist.stages.anonymize.passage import Passage
from vidgist.stages.core.errors import SettingsError
from vidgist.stages.tagging.labels import Entity

_KINDS = {
    "PERSON": Entity.PERSON,
    "PER": Entity.PERSON,
    "ORG": Entity.ORGANIZATION,
    "GPE": Entity.PLACE,
    "LOC": Entity.PLACE,
}
_WORDS_AT_ONCE = 5_000


def add_entities(passages: list[Passage], pipeline: str | None) -> list[Passage]:
    for passage in passages if pipeline else ():
        for first in range(0, len(passage.words), _WORDS_AT_ONCE):
            offset = passage.starts[first]
            for entity in _load(pipeline)(" ".join(passage.words[first:][:_WORDS_AT_ONCE])).ents:
                if kind := _KINDS.get(entity.label_):
                    start = passage.word_at(offset + entity.start_char)
                    last = passage.word_at(offset + entity.end_char - 1)
                    passage.chances[start : last + 1, kind] = 1.0
    return passages


@cache
def _load(pipeline: str) -> Any:
    try:
        import spacy

        return spacy.load(pipeline)
    except ImportError:
        raise SettingsError("A spaCy pipeline needs spaCy: install vidgist[spacy].") from None
    except OSError:
        raise SettingsError(f"The spaCy pipeline {pipeline} is not installed.") from None
