"""vidgist and its peers behind one interface. Sets hold the offsets of characters."""

import re
from difflib import SequenceMatcher

from vidgist.stages.anonymize import AnonymizeOptions, anonymize
from vidgist.stages.core.spelling import MASK
from vidgist.stages.core.transcript import Sentence, Transcript, Word
from vidgist.stages.punctuate import punctuate
from vidgist.stages.trim import trim

MARKS = {",": "COMMA", ".": "PERIOD", "?": "QUESTION"}


class Vidgist:
    name = "vidgist"

    def marks(self, words):
        (restored,) = punctuate([Transcript.from_texts([" ".join(words)])])
        return [
            MARKS.get(word.text[len(original) :], "O")
            for original, word in zip(words, restored.words, strict=True)
        ]

    def masked(self, texts, mask_everyone):
        options = AnonymizeOptions(mask_everyone=mask_everyone)
        results = anonymize(punctuate(list(map(_timed_by_offset, texts))), options)
        return [
            {at for word in result.transcript.words for at in _hidden(text, word)}
            for text, result in zip(texts, results, strict=True)
        ]

    def removed(self, texts):
        return [
            {at for s in transcript.sentences if s.removed for at in range(s.start, s.end)}
            for transcript in trim(punctuate(list(map(_timed_by_offset, texts))))
        ]


def _timed_by_offset(text):
    """Times survive every stage, so they can carry each word's place in the text."""
    words = (Word(found[1], *found.span()) for found in re.finditer(r"(\S+)\s*", text))
    return Transcript((Sentence(tuple(words)),))


def _hidden(text, word):
    """The characters of the original that a word with a label in it no longer shows."""
    if not MASK.search(word.text):
        return set()
    original, left = text[word.start : word.end].lower(), MASK.sub("\0", word.text).lower()
    blocks = SequenceMatcher(None, original, left).get_matching_blocks()
    shown = {word.start + block.a + at for block in blocks for at in range(block.size)}
    return set(range(word.start, word.end)) - shown


class Spacy:
    def __init__(self, pipeline):
        import spacy

        self.nlp = spacy.load(pipeline)
        self.name = f"spaCy {self.nlp.meta['name']}"

    def marks(self, words):
        text = " ".join(words)
        ends = {sentence.end_char for sentence in self.nlp(text).sents}
        return ["PERIOD" if word.end() in ends else "O" for word in re.finditer(r"\S+", text)]

    def masked(self, texts, mask_everyone):
        return [
            {at for e in doc.ents if e.label_ == "PERSON" for at in range(e.start_char, e.end_char)}
            for doc in self.nlp.pipe(texts)
        ]

    def removed(self, texts):
        """The paper's kind of rule: drop an outer sentence with a greeting or a person in it."""
        greeting = re.compile(r"\b(hi|hello|hey|welcome|my name|behalf|thanks?|bye)\b", re.I)
        return [
            {
                at
                for sentence in [*list(doc.sents)[:2], *list(doc.sents)[-1:]]
                if greeting.search(sentence.text)
                or any(e.label_ == "PERSON" for e in sentence.ents)
                for at in range(sentence.start_char, sentence.end_char)
            }
            for doc in self.nlp.pipe(texts)
        ]


class Bert:
    name = "bert-base-NER"

    def __init__(self):
        from transformers import pipeline

        self.recognize = pipeline(
            "ner", "dslim/bert-base-NER", aggregation_strategy="first", stride=64, dtype="bfloat16"
        )

    def masked(self, texts, mask_everyone):
        return [
            {at for e in found if e["entity_group"] == "PER" for at in range(e["start"], e["end"])}
            for found in map(self.recognize, texts)
        ]
