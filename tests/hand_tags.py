"""Transcripts with tags written by hand, to test the logic around the tagger without it."""

import re
from dataclasses import replace

import numpy as np

from vidgist.stages.core.transcript import Transcript
from vidgist.stages.tagging.labels import COLUMNS, LABEL_COUNT, Entity, Role
from vidgist.stages.tagging.tagger import Tags

CODES = {
    "P": Entity.PERSON,
    "ORG": Entity.ORGANIZATION,
    "LOC": Entity.PLACE,
    **{role.name.lower(): role for role in Role},
}


def tagged(*sentences, **fields):
    """`Sam/P` is a person, and `<intro> hi </>` has that role. All else is ordinary content."""
    texts, labels = [], []
    for sentence in sentences:
        words, role = [], Role.CONTENT
        for piece in sentence.split():
            if found := re.fullmatch(r"<(\w+|/)>", piece):
                role = CODES.get(found[1], Role.CONTENT)
                continue
            word, code = re.fullmatch(r"(.+?)(?:/(P|ORG|LOC))?", piece).groups()
            words.append(word)
            labels.append((role, CODES.get(code, Entity.NONE)))
        texts.append(" ".join(words))
    chances = np.full((len(labels), LABEL_COUNT), -12, np.float16)
    for row, chosen in enumerate(labels):
        for label in chosen:
            chances[row, COLUMNS[type(label)].start + label] = 0
    return replace(Transcript.from_texts(texts), tags=Tags(chances).pack(), **fields)
