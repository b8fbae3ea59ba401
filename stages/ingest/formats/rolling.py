"""Rolling captions show each line two or three times. This keeps the first showing.

Only a file that rolls throughout is touched, and only text carried over from the previous cue is
dropped, so that words which were really said twice stay.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from vidgist.stages.core.transcript import Seconds
from vidgist.stages.ingest.markup import plain

_FLASH = 0.05  # YouTube holds a finished line in a cue of 10 ms
_MAX_GAP = 0.5
_MAX_CARRIED = 60


class Caption(NamedTuple):
    start: Seconds
    end: Seconds
    lines: Sequence[str]
    """With their markup, and blank ones too."""


def unroll(captions: list[Caption]) -> list[Caption]:
    lines = [[key for line in caption.lines if (key := _key(line))] for caption in captions]
    carried = _carried(captions, lines, _starts_afresh)
    flashes = sum(
        n > 0 and c.end - c.start < _FLASH for c, n in zip(captions, carried, strict=True)
    )
    extended = sum(0 < n < len(shown) for n, shown in zip(carried, lines, strict=True))
    if flashes + extended >= max(1 if flashes else 2, len(captions) / 4):
        return [
            caption._replace(lines=[line for line in caption.lines if _key(line)][count:])
            for caption, count in zip(captions, carried, strict=True)
        ]
    # Live captions grow word by word, and some converters put a whole cue on one line.
    words = [" ".join(shown).split() for shown in lines]
    carried = _carried(captions, words, lambda caption: False)
    extended = sum(1 < n < len(shown) for n, shown in zip(carried, words, strict=True))
    if extended >= max(3, len(captions) / 3):
        return [
            caption._replace(lines=[" ".join(shown[count:])])
            for caption, shown, count in zip(captions, words, carried, strict=True)
        ]
    return captions


def _key(line: str) -> str:
    return " ".join(plain(line).split())


def _starts_afresh(caption: Caption) -> bool:
    """YouTube leaves the upper line blank when nothing is carried over."""
    return bool(caption.lines) and caption.lines[0].isspace()


def _carried(
    captions: list[Caption], units: list[list[str]], afresh: Callable[[Caption], bool]
) -> list[int]:
    """For each caption, how many of its first lines or words ended the caption before."""
    counts = [0] * min(len(captions), 1)
    for (earlier, before), (caption, shown) in pairwise(zip(captions, units, strict=True)):
        most = min(len(before), len(shown), _MAX_CARRIED)
        if afresh(caption) or caption.start - earlier.end > _MAX_GAP:
            most = 0
        elif shown == before and len(set(shown)) == 1 < len(shown):
            most -= 1  # the same line again has scrolled in
        counts.append(next((n for n in range(most, 0, -1) if before[-n:] == shown[:n]), 0))
    return counts
