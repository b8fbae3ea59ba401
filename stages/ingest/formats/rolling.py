"""Rolling captions show each line two or three times. This keeps one showing of each.

Only a file that rolls throughout is touched, and only text carried over from the previous cue is
dropped, so that words which were really said twice stay.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from vidgist.stages.core.transcript import Seconds
from vidgist.stages.ingest.markup import plain

_FLASH = 0.1  # a finished line scrolls up in a cue too short to read
_MAX_GAP = 0.5
_MAX_CARRIED = 60


class Caption(NamedTuple):
    start: Seconds
    end: Seconds
    lines: Sequence[str]
    """With their markup, and blank ones too."""

    @property
    def flashes(self) -> bool:
        return self.end - self.start < _FLASH


def unroll(captions: list[Caption]) -> list[Caption]:
    screens = [
        [(key, line) for line in caption.lines if (key := " ".join(plain(line).split()))]
        for caption in captions
    ]
    return _by_line(captions, screens) or _by_word(captions, screens) or captions


def _by_line(captions: list[Caption], screens: list[list[tuple[str, str]]]) -> list[Caption]:
    kept: list[Caption] = []
    before: list[str] = []
    flashes = extended = grown = 0
    may_grow = False
    for index, (caption, screen) in enumerate(zip(captions, screens, strict=True)):
        shown = [key for key, _ in screen]
        most = min(len(before), len(shown), _MAX_CARRIED)
        if most and _ends_in_new_line(caption, captions[index - 1], shown, before):
            most = min(most, len(shown) - 1)
        count = next((n for n in range(most, 0, -1) if _carries(before[-n:], shown, may_grow)), 0)
        grew = count > 0 and shown[count - 1] != before[-1]
        if grew:  # live captions type a line out over several cues
            kept[-1] = Caption(
                kept[-1].start, caption.end, [*kept[-1].lines[:-1], screen[count - 1][1]]
            )
        if new := [line for _, line in screen[count:]]:
            kept.append(caption._replace(lines=new))
        flashes += count > 0 and caption.flashes
        extended += 0 < count < len(shown)
        grown += grew
        may_grow = grew or bool(new) or (may_grow and not caption.flashes)
        before = shown
    extended += grown if grown > 3 else 0  # people restart a sentence too, but not so often
    return kept if flashes + extended >= max(1 if flashes else 2, len(captions) / 4) else []


def _ends_in_new_line(
    caption: Caption, earlier: Caption, shown: list[str], before: list[str]
) -> bool:
    """Whether the bottom line was just said, even if it reads like the one before."""
    if caption.flashes:
        return False
    if len(shown) > 1:
        return shown == before and shown[-1] == shown[-2]
    # YouTube leaves the upper line blank when nothing is carried over.
    under_blank = earlier.flashes and not caption.lines[0].strip()
    return under_blank or caption.start - earlier.end > _MAX_GAP


def _carries(tail: list[str], shown: list[str], may_grow: bool) -> bool:
    last = shown[len(tail) - 1]
    return tail[:-1] == shown[: len(tail) - 1] and (
        last.startswith(tail[-1]) if may_grow else last == tail[-1]
    )


def _by_word(captions: list[Caption], screens: list[list[tuple[str, str]]]) -> list[Caption]:
    """Some converters put a whole screen on one line."""
    words = [" ".join(key for key, _ in screen).split() for screen in screens]
    counts = [0] * len(words[:1])
    for before, shown in pairwise(words):
        most = min(len(before), len(shown), _MAX_CARRIED)
        counts.append(next((n for n in range(most, 0, -1) if before[-n:] == shown[:n]), 0))
    extended = sum(1 < count < len(shown) for count, shown in zip(counts, words, strict=True))
    if extended < max(3, len(captions) / 3):
        return []
    return [
        caption._replace(lines=[" ".join(shown[count:])])
        for caption, shown, count in zip(captions, words, counts, strict=True)
    ]
