"""The phrases that set each part of a recording apart from the others."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from vidgist.stages.core.spelling import MASK
from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.terms import is_content, stem

_WORD_OR_MARK = re.compile(r"\w+(?:['’.-]\w+)*|\S")
_NOT_A_NOUN = re.compile(
    r".*(ly|[^e]ed|n['’]t|['’](s|re|ve|ll|d|m))|[\d.-]+|two|three|four|five|six|seven|eight|nine"
    r"|ten|eleven|twelve|\w{3,5}teen|(twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand"
)


def keyphrases(parts: Sequence[Sequence[Passage]], count: int) -> list[list[str]]:
    """For each part, up to `count` phrases with no word in common, the most telling first."""
    found = [[phrase for passage in part for phrase in _phrases(passage.text)] for part in parts]
    everywhere = Counter(key for phrases in found for key, _ in phrases)
    chosen = []
    for phrases in found:
        spellings: dict[tuple[str, ...], Counter[str]] = {}
        for key, spelling in phrases:
            spellings.setdefault(key, Counter())[spelling] += 1
        scores = {
            key: _score(key, said.total(), everywhere[key]) for key, said in spellings.items()
        }
        keys: list[tuple[str, ...]] = []
        for key in sorted(scores, key=scores.__getitem__, reverse=True):
            if len(keys) < count and all(set(key).isdisjoint(other) for other in keys):
                keys.append(key)
        chosen.append([spellings[key].most_common(1)[0][0] for key in keys])
    return chosen


def _score(key: tuple[str, ...], here: int, everywhere: int) -> float:
    """High for a phrase that is repeated here and rare elsewhere. Longer ones say more."""
    return (here - 0.8) * math.sqrt(here / everywhere * len(key) ** 3)


def _phrases(text: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each run of one to three content words, as its stems and as it is spelled."""
    run: list[str] = []
    for word in _WORD_OR_MARK.findall(MASK.sub(".", text)):
        is_part = word[0].isalnum() and is_content(word.lower())
        is_part = is_part and word not in run
        run = [*run[-2:], word] if is_part and not _NOT_A_NOUN.fullmatch(word.lower()) else []
        for first in range(len(run)):
            yield tuple(stem(part.lower()) for part in run[first:]), " ".join(run[first:])
