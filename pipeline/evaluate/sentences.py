"""Splits text into sentences by rule, so that no model has a hand in a score."""

import re

from vidgist.stages.punctuate.boundaries import ends_sentence

_MAYBE_AN_END = re.compile(r"(?<=[.?!…])[\"'”’)\]]*\s+(?=(\S+))")


def split_sentences(text: str) -> list[str]:
    """A sentence ends at a line break or a closing mark, whether or not a space precedes that."""
    sentences = []
    for line in text.splitlines():
        start = 0
        for gap in _MAYBE_AN_END.finditer(line):
            if ends_sentence(_last_word(line[max(start, gap.start() - 40) : gap.end()]), gap[1]):
                sentences.append(line[start : gap.end()])
                start = gap.end()
        sentences.append(line[start:])
    return [stripped for sentence in sentences if (stripped := sentence.strip())]


def _last_word(text: str) -> str:
    """With its marks, which tokenized text sets off."""
    pieces = text.split()
    word = pieces.pop()
    while pieces and not any(map(str.isalnum, word)):
        word = pieces.pop() + word
    return word
