"""Labels cased speech with a cased recognizer, for the tagger to learn without the capitals."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import torch
from rich.progress import track
from transformers import AutoModelForTokenClassification, AutoTokenizer

TEACHER = "dslim/bert-base-NER"
_KINDS = ("PER", "ORG", "LOC")
_CONTEXT_WORDS = 9
_LONGEST_PASSAGE = 60
_BATCH = 24

Scores = dict[int, list[float]]
"""For each word that may be a name, the chance that it is a person, organization and place."""


def entity_scores(documents: list[list[str]], saved: Path) -> list[Scores]:
    """Score the capitalized words of each document, or read the scores of an earlier run."""
    if not saved.exists():
        saved.write_text(json.dumps(_score(documents)))
    return [{int(at): row for at, row in found.items()} for found in json.loads(saved.read_text())]


def _score(documents: list[list[str]]) -> list[Scores]:
    counts = Counter(_letters(word) for word in chain.from_iterable(documents))
    passages = [
        (number, start, stop, candidates)
        for number, words in enumerate(documents)
        for start, stop, candidates in _passages(words, counts)
    ]
    passages.sort(key=lambda passage: passage[2] - passage[1])
    tokenizer = AutoTokenizer.from_pretrained(TEACHER)
    model = AutoModelForTokenClassification.from_pretrained(TEACHER, dtype=torch.bfloat16)
    columns = [[model.config.label2id[f"{part}-{kind}"] for part in "BI"] for kind in _KINDS]
    scores: list[Scores] = [{} for _ in documents]
    for first in track(range(0, len(passages), _BATCH), "Labelling names"):
        batch = passages[first : first + _BATCH]
        texts = [documents[number][start:stop] for number, start, stop, _ in batch]
        encoded = tokenizer(texts, is_split_into_words=True, padding=True, return_tensors="pt")
        with torch.inference_mode():
            chances = model(**encoded).logits.float().softmax(-1)[..., columns].sum(-1)
        for row, (number, start, _, candidates) in enumerate(batch):
            for at in candidates:
                if span := encoded.word_to_tokens(row, at - start):
                    # The first piece can be a quotation mark.
                    pieces = chances[row, span.start : span.end][:2]
                    scores[number][at] = [round(value, 3) for value in pieces.amax(0).tolist()]
    return scores


def _passages(words: list[str], counts: Counter[str]) -> Iterator[tuple[int, int, list[int]]]:
    """Stretches around the words that may be names: the rest need no teacher."""
    group: list[int] = []
    for at in [*(at for at in range(len(words)) if _may_be_name(words, at, counts)), None]:
        if group and (
            at is None or at - group[-1] > 2 * _CONTEXT_WORDS or at - group[0] > _LONGEST_PASSAGE
        ):
            yield max(group[0] - _CONTEXT_WORDS, 0), group[-1] + _CONTEXT_WORDS, group
            group = []
        if at is not None:
            group.append(at)


def _may_be_name(words: list[str], at: int, counts: Counter[str]) -> bool:
    word = _letters(words[at])
    if not word.istitle() or word == "I":
        return False
    opens_sentence = at == 0 or words[at - 1].rstrip('"')[-1:] in ".?!" or words[at][0] == '"'
    if opens_sentence:
        return counts[word.lower()] < 3 and counts[word] < 300
    return True


def _letters(word: str) -> str:
    found = re.search(r"[^\W\d_]+", word)
    return found[0] if found else ""
