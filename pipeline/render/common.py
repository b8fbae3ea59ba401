"""What the formats share: safe text, times, links and paragraphs."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import parse_qsl, urlencode, urlsplit

from vidgist.stages.core.transcript import Seconds, Sentence

# Control characters, and the marks that reverse the direction of what follows.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_PARAGRAPH_WORDS = 80
_PARAGRAPH_PAUSE = 3.0


def printable(text: str) -> str:
    """`text` on one line, with nothing that a terminal would act on."""
    return _UNPRINTABLE.sub("", " ".join(text.split())).strip()


def clock(seconds: Seconds | None) -> str:
    """Such as 4:07 or 1:04:07, and empty for no time."""
    if seconds is None:
        return ""
    minutes, second = divmod(max(int(seconds), 0), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def link(url: str | None, seconds: Seconds | None = None) -> str | None:
    """The web address of the recording, or of a moment in it. Other schemes are never linked."""
    if not url or not url.lower().startswith(("http://", "https://")):
        return None
    parts = urlsplit(printable(url))
    if seconds is None:
        return parts.geturl()
    if re.fullmatch(r"(.+\.)?youtube\.com|youtu\.be", parts.hostname or ""):
        query = [pair for pair in parse_qsl(parts.query) if pair[0] != "t"]
        query.append(("t", f"{int(seconds)}s"))
        return parts._replace(query=urlencode(query), fragment="").geturl()
    return parts._replace(fragment=f"t={int(seconds)}").geturl()


def paragraphs(sentences: Sequence[Sentence]) -> Iterator[list[Sentence]]:
    """Runs of sentences by one speaker, all kept or all trimmed, broken at pauses and by length."""
    paragraph: list[Sentence] = []
    words = 0
    for sentence in sentences:
        if paragraph and (words >= _PARAGRAPH_WORDS or _is_break(paragraph[-1], sentence)):
            yield paragraph
            paragraph, words = [], 0
        paragraph.append(sentence)
        words += len(sentence.words)
    if paragraph:
        yield paragraph


def _is_break(before: Sentence, after: Sentence) -> bool:
    if (before.speaker, before.removed) != (after.speaker, after.removed):
        return True
    if before.end is None or after.start is None:
        return False
    return after.start - before.end >= _PARAGRAPH_PAUSE
