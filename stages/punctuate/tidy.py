"""Undoes spellings that carry no information: all capitals, and marks set off by spaces."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from vidgist.stages.core.spelling import bare, is_mask
from vidgist.stages.core.transcript import Transcript, Word

_LONE_MARK = re.compile(r"[.,?!;:]+")
# A run of capitals with one of these in it is speech, not a list of acronyms.
_PLAIN_WORDS = re.compile(r"the|to|and|of|you|we|is|that|this|in|for|with|are|have|my|i'm|it's")
_FEWEST_SHOUTED = 9


def tidy(transcript: Transcript) -> Transcript:
    texts = [word.text for word in transcript.words]
    lone = sum(bool(_LONE_MARK.fullmatch(text)) for text in texts)
    # In ordinary text a lone mark means something, as in "git add ."
    spaced_out = lone > max(1, sum(text[-1] in ".,?!;:" for text in texts) - lone)
    shouted = iter(_shouted(texts))
    sentences = []
    for sentence in transcript.sentences:
        words: list[Word] = []
        for word in sentence.words:
            text = word.text.lower() if next(shouted) and not is_mask(word.text) else word.text
            if spaced_out and words and _LONE_MARK.fullmatch(text):
                words[-1] = replace(words[-1], text=words[-1].text + text, end=word.end)
            else:
                words.append(word if text == word.text else replace(word, text=text))
        sentences.append(replace(sentence, words=tuple(words)))
    return replace(transcript, sentences=tuple(sentences), tags="")


def _shouted(texts: Sequence[str]) -> list[bool]:
    flags: list[bool] = []
    for upper, group in groupby(texts, lambda text: text == text.upper() or is_mask(text)):
        run = list(group)
        is_speech = len(run) == len(texts) > 1 or (
            sum(text.isupper() for text in run) >= _FEWEST_SHOUTED
            and any(text.isupper() and _PLAIN_WORDS.fullmatch(bare(text)) for text in run)
        )
        flags += [upper and is_speech] * len(run)
    return flags
