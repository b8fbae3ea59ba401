"""Turns a decoder's tokens into sentences, spelled as the document spells them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, groupby
from typing import NamedTuple

from vidgist.stages.core.spelling import MASK, split_punctuation
from vidgist.stages.core.transcript import Transcript
from vidgist.stages.networks.bertsum.inputs import Reader
from vidgist.stages.punctuate import punctuate

_LONGEST_SPELLING = 12
"""In the tokenizer's words."""
_NEAR = 3
_LOOSE_CLITIC = re.compile(r" ?' ?(s|t|m|d|re|ve|ll)\b")
_REPEAT = re.compile(r"(?<!\S)((?:[^\W\d]+ ){0,2}[^\W\d]+)(?: \1)+(?![^\s.,!?])", re.IGNORECASE)

Tokens = tuple[int, ...]


class _Spelling(NamedTuple):
    text: str
    before: Tokens
    after: Tokens


Spellings = dict[Tokens, list[_Spelling]]


def spell(tokens: Sequence[int], document: Sequence[str], reader: Reader) -> list[str]:
    specials = reader.config.specials
    breaks = specials.cls, specials.sep, specials.mask
    spellings = _spellings(document, reader, set(tokens))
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


def _spellings(document: Sequence[str], reader: Reader, used: set[int]) -> Spellings:
    """What the tokens lose: node.js, $5, café, Bordeaux, [Person 1]."""
    spellings: Spellings = defaultdict(list)
    for sentence in document:
        words = [_core(word) for word in re.findall(rf"{MASK.pattern}|\S+", sentence)]
        pieces = [
            tuple(token for part in w.split() for token in reader.pieces(part)) for w in words
        ]
        for at, (word, own) in enumerate(zip(words, pieces, strict=True)):
            if own and used.issuperset(own):
                opens = at == 0 and word.istitle() and word.isalpha()
                before, after = pieces[max(at - _NEAR, 0) : at], pieces[at + 1 : at + 1 + _NEAR]
                spellings[own].append(
                    _Spelling(
                        word.lower() if opens else word, (*chain(*before),), (*chain(*after),)
                    )
                )
    return dict(spellings)


def _core(word: str) -> str:
    before, core, _ = split_punctuation(word)
    is_negative = before.endswith("-") and core[:1].isdigit()
    return word if MASK.fullmatch(word) else "-" * is_negative + core


def _spell_sentence(tokens: Tokens, spellings: Spellings, reader: Reader) -> str:
    stops = [*(at for at in range(1, len(tokens)) if reader.starts_word(tokens[at])), len(tokens)]
    words: list[str] = []
    start = 0
    while start < len(tokens):
        later = [stop for stop in stops if start < stop]
        known = [stop for stop in later[:_LONGEST_SPELLING] if tokens[start:stop] in spellings]
        stop = max(known, default=later[0])
        if known:
            words.append(_likeliest(spellings[tokens[start:stop]], tokens[:start], tokens[stop:]))
        else:
            words.append(reader.tokenizer.decode(tokens[start:stop]).strip().removeprefix("##"))
        start = stop
    return _LOOSE_CLITIC.sub(r"'\1", " ".join(words))


def _likeliest(spellings: list[_Spelling], before: Tokens, after: Tokens) -> str:
    """$20 and 20% have the same tokens: the one with the same neighbours wins, or the plainest."""

    def fit(each: _Spelling) -> tuple[int, bool, bool]:
        shared = len({*each.before} & {*before[-_NEAR:]}) + len({*each.after} & {*after[:_NEAR]})
        adjacent = (each.before[-1:] == before[-1:] != ()) + (each.after[:1] == after[:1] != ())
        return shared + adjacent, each.text.isalnum(), each.text.islower()

    return max(spellings, key=fit).text
