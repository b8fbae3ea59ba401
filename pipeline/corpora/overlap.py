"""Recognizes one text in two corpora, however each has tokenized it."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

from vidgist.corpora.spelling import BRACKET

_OPENING_LETTERS = 800
"""More than a series' opening, and fewer than are left of a text cut at 500 wordpieces."""
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())

# "doesn't" and "does n t" both leave "does". Other clitics are too short to count as words.
_NEGATION = re.compile(r"n['’ ]t\b")
_WORD = re.compile(r"[^\W\d_]{3,}")
_PHRASES_KEPT = 48
_FEWEST_PHRASES = 8
_SHARE_FOUND = 0.8
"""Two videos of a series can share half their words, and two takes of one more than this."""

Phrase = tuple[str, str, str, str]


def fingerprint(text: str) -> bytes:
    """Equal for one text whatever its case, spacing, punctuation and digits, or if cut short."""
    opening = BRACKET.sub("", text[: 8 * _OPENING_LETTERS])
    if not opening.isascii():
        opening = "".join(filter(str.isalpha, unicodedata.normalize("NFKD", opening)))
    letters = opening.lower().encode().translate(None, _NOT_LETTERS)[:_OPENING_LETTERS]
    return hashlib.blake2b(letters or text.encode(errors="replace"), digest_size=16).digest()


class HeldOut:
    """The texts of test splits. `text in held_out` says whether it repeats one of them.

    A fingerprint alone misses a copy that has lost its short sentences, as PreSumm's have.
    So a sample of each text's four-word phrases is kept, and a copy must hold most of them.
    """

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._fingerprints: set[bytes] = set()
        self._holders: dict[Phrase, list[int]] = {}
        self._needed: list[float] = []
        for text in texts:
            self.add(text)

    def add(self, text: str) -> None:
        self._fingerprints.add(fingerprint(text))
        phrases = list(dict.fromkeys(p for line in text.splitlines() for p in _phrases(line)))
        if len(phrases) < _FEWEST_PHRASES:
            return
        sample = phrases[:: -(-len(phrases) // _PHRASES_KEPT)]
        for phrase in sample:
            self._holders.setdefault(phrase, []).append(len(self._needed))
        self._needed.append(_SHARE_FOUND * len(sample))

    def __contains__(self, text: str) -> bool:
        if fingerprint(text) in self._fingerprints:
            return True
        shared = self._holders.keys() & _phrases(text)
        found = Counter(holder for phrase in shared for holder in self._holders[phrase])
        return any(count >= self._needed[holder] for holder, count in found.items())


def _phrases(text: str) -> Iterator[Phrase]:
    words = _WORD.findall(_NEGATION.sub(" ", BRACKET.sub(" ", text).lower()))
    return zip(words, words[1:], words[2:], words[3:], strict=False)
