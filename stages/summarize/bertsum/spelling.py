"""Turns a decoder's tokens into sentences, spelled as the document spells them."""

import re
from collections.abc import Sequence
from itertools import groupby

from vidgist.stages.core.spelling import MASK, split_punctuation
from vidgist.stages.core.transcript import Transcript
from vidgist.stages.networks.bertsum.inputs import Reader
from vidgist.stages.punctuate import punctuate

_LONGEST_SPELLING = 12
"""In tokens."""
_LOOSE_CLITIC = re.compile(r" ?' ?(s|t|m|d|re|ve|ll)\b")
_REPEAT = re.compile(r"(?<!\S)((?:[^\W\d]+ ){0,2}[^\W\d]+)(?: \1)+(?![^\s.,!?])", re.IGNORECASE)


def spell(tokens: Sequence[int], document: Sequence[str], reader: Reader) -> list[str]:
    specials = reader.config.specials
    breaks = specials.cls, specials.sep, specials.mask
    spellings = _spellings(document, reader)
    sentences = [
        without_repeats(_spell_sentence(tuple(run), spellings, reader))
        for is_break, run in groupby(tokens, lambda token: token in breaks)
        if not is_break
    ]
    return list(dict.fromkeys(text for text in sentences if any(map(str.isalnum, text))))


def without_repeats(sentence: str) -> str:
    """A word or short phrase that comes twice running comes once. Numbers may repeat."""
    return _REPEAT.sub(r"\1", sentence)


def punctuated(summaries: list[list[str]], device: str) -> list[list[str]]:
    transcripts = punctuate([Transcript.from_texts(each) for each in summaries], device=device)
    return [[sentence.text for sentence in each.sentences] for each in transcripts]


def _spellings(document: Sequence[str], reader: Reader) -> dict[tuple[int, ...], str]:
    """What the tokens lose: node.js, $5, café, Bordeaux, [Person 1]. A plain spelling wins."""
    spellings: dict[tuple[int, ...], str] = {}
    for sentence in document:
        for place, word in enumerate(re.findall(rf"{MASK.pattern}|\S+", sentence)):
            core = word if MASK.fullmatch(word) else split_punctuation(word).core
            if place == 0 and core.istitle() and core.isalpha():
                core = core.lower()
            pieces = tuple(token for part in core.split() for token in reader.pieces(part))
            if pieces and (
                pieces not in spellings or _plainness(core) > _plainness(spellings[pieces])
            ):
                spellings[pieces] = core
    return spellings


def _plainness(word: str) -> tuple[bool, bool]:
    return word.isalnum(), word.islower()


def _spell_sentence(
    tokens: tuple[int, ...], spellings: dict[tuple[int, ...], str], reader: Reader
) -> str:
    bounds = [
        0,
        *(at for at in range(1, len(tokens)) if reader.starts_word(tokens[at])),
        len(tokens),
    ]
    words: list[str] = []
    start = 0
    while start < len(tokens):
        stops = [stop for stop in bounds if start < stop]
        near = (stop for stop in reversed(stops) if stop - start <= _LONGEST_SPELLING)
        stop = next((stop for stop in near if tokens[start:stop] in spellings), stops[0])
        run = tokens[start:stop]
        words.append(spellings.get(run) or reader.tokenizer.decode(run).strip().removeprefix("##"))
        start = stop
    return _LOOSE_CLITIC.sub(r"'\1", " ".join(words))
