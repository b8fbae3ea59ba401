"""Reads the punctuation that a text already has: where sentences end, and where it gives out."""

import re
from collections.abc import Sequence
from itertools import pairwise

from vidgist.stages.core.spelling import TITLES, split_punctuation

_NEVER_FINAL = re.compile(r"e\.g|i\.e|vs|cf|approx|mt", re.IGNORECASE)
_MAYBE_FINAL = re.compile(
    r"(?:[a-z]{1,2}\.)+[a-z]|etc|inc|ltd|co|corp|oz|lbs?|ft|tsp|tbsp|ave|jr|sr", re.IGNORECASE
)
_SENTENCE_OPENER = re.compile(r"(?i)(?:and|but|so|the|it|we|i|you|they|this|that|now|then|if|in)\b")

# Punctuated speech has a mark every seven words, and hardly ever goes this far without one.
_LONGEST_CLAUSE = 36
_LONGEST_UNCASED_CLAUSE = 26
_LONGEST_MEAN_CLAUSE = 20
_LONGEST_SENTENCE = 80


def ends_sentence(word: str, following: str) -> bool:
    _, core, after = split_punctuation(word)
    opener = split_punctuation(following).core
    if not core or not set(after) & set(".?!…") or after[-1] in ",;:":
        return False
    if ".." in after or "…" in after or after[-1] in "\"”'’)":
        return opener[:1].isupper() or (after[0] == "." and ".." not in after)
    if after != ".":
        return True
    if _MAYBE_FINAL.fullmatch(core) or re.fullmatch("[A-HJ-Za-hj-z]", core):
        is_bare_letter = len(core) == 1 and core.islower()
        # In cased text, a lower-case word shows that the sentence goes on.
        return bool(_SENTENCE_OPENER.match(opener)) and (opener[0].isupper() or is_bare_letter)
    if core.lower() in ("no", "fig", "vol"):
        return not opener[:1].isdigit()
    return core.lower() not in TITLES and not _NEVER_FINAL.fullmatch(core)


def lacks_punctuation(words: Sequence[str], ends: Sequence[bool]) -> list[bool]:
    """For each word of a turn, whether it lies in a stretch whose marks are missing."""
    lacking = [False] * len(words)
    marked = [end or word[-1] in ",;:—" for word, end in zip(words, ends, strict=True)]
    clauses = _stretches(marked)
    for number, (start, stop) in enumerate(clauses):
        around = clauses[max(number - 2, 0) : number + 3]
        mean = (around[-1][1] - around[0][0]) / len(around)
        is_cased = any(not word.islower() and word[0].isalpha() for word in words[start:stop])
        longest = _LONGEST_CLAUSE if is_cased else _LONGEST_UNCASED_CLAUSE
        if stop - start > longest or (len(around) > 2 and mean > _LONGEST_MEAN_CLAUSE):
            lacking[start:stop] = [True] * (stop - start)
    for start, stop in _stretches(ends):
        if stop - start > _LONGEST_SENTENCE or not ends[stop - 1]:
            lacking[start:stop] = [True] * (stop - start)
    return lacking


def _stretches(closes: Sequence[bool]) -> list[tuple[int, int]]:
    stops = {at for at, closed in enumerate(closes, 1) if closed} | {len(closes)}
    return list(pairwise([0, *sorted(stops)]))
