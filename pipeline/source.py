"""One input, and the names that its path or URL can give away."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise
from pathlib import PurePath
from urllib.parse import unquote

from vidgist.stages.core.spelling import MASK
from vidgist.stages.core.transcript import Transcript
from vidgist.stages.ingest import is_url

Names = Mapping[str, tuple[str, ...]]
"""Each label, such as "[Person 1]", and the spellings that it hides."""

_CHUNK = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")
_PHONE = re.compile(r"(?<!\d)(\+\d(?:[ -]?\d){9,14}|\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4})(?!\d)")
_SCHEME = re.compile(r"^\w+://(www\.)?")
# The letters of these ids are random, and a recognizer takes one in ten for a name.
_SITE_ID = re.compile(
    r"(?:[?&]v=|youtu\.be/|/(?:shorts|embed|live)/)[\w-]{11}(?![\w.-])"
    r"|[?&](?:list|si|pp)=[\w=-]{12,}|#vidgist-part=.*"
)
_SUFFIX = re.compile(r"\.\w{1,5}$")


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    """What to call it. This is masked before anyone sees it."""
    location: str | None = None
    """A path, a URL, or "-" for standard input."""
    text: str | None = None
    id: str | None = None
    """The user's own id, which is kept as it is."""
    title: str | None = None
    captions: str | None = None
    """A caption file to try before the location."""
    problem: str | None = None
    """Why it is already known to fail."""

    @classmethod
    def at(cls, location: str) -> "Source":
        """Folders stay out of a file's name: a home folder is named after its owner."""
        name = location if is_url(location) else PurePath(location).name or location
        return cls(name, location)

    @property
    def url(self) -> str | None:
        return self.location if self.location and is_url(self.location) else None


def phrases(name: str) -> list[str]:
    """A path or URL as plain words that a name recognizer can read, one phrase a part."""
    name = MASK.sub("/", _SCHEME.sub("", _SITE_ID.sub("/", unquote(name))))
    found = []
    for part in re.split(r"[/\\?&#=]", name):
        part = _SUFFIX.sub("", part)
        if words := [part[start:end] for start, end in _words(part)]:
            found.append(" ".join(words))
    return found


def differences(written: Sequence[str], masked: Transcript | None) -> Names:
    """What the anonymizer took out of the phrases. Without its answer, any word might be a name."""
    if masked is None or len(masked.sentences) != len(written):
        return {"[Hidden]": tuple(written)}
    names: dict[str, tuple[str, ...]] = {}
    for phrase, sentence in zip(written, masked.sentences, strict=True):
        before, after = phrase.split(), [word.text for word in sentence.words]
        for change, start, end, place, _ in SequenceMatcher(None, before, after).get_opcodes():
            if change in ("replace", "delete"):
                found = MASK.search(" ".join(after[place:]))
                label = found[0] if found else "[Hidden]"
                names[label] = (*names.get(label, ()), " ".join(before[start:end]))
    return names


def hide_phone_numbers(name: str) -> str:
    """Call recorders name their files so. Other digits are more likely a date or a count."""
    return _PHONE.sub("[Phone]", name)


def hide(text: str, names: Names, known: Names) -> str:
    """Replace `names` however their words are joined: Sam_Rivera, SamRivera, sam%20rivera.

    A name takes its label from `known`, the transcript's names. Any other loses its number,
    which would point to someone else there.
    """
    known_labels = {_key(spelling): label for label in known for spelling in known[label]}
    labels = {
        key: known_labels.get(key) or re.sub(r" \d+\]$", "]", label)
        for label, spellings in names.items()
        for key in map(_key, spellings)
        if key
    }
    if not labels:
        return text
    plain = unquote(text)
    spans = list(_words(MASK.sub(lambda label: " " * len(label[0]), plain)))
    words = [plain[start:end].casefold() for start, end in spans]
    lengths = sorted({len(key) for key in labels}, reverse=True)
    pieces: list[str] = []
    copied = 0
    for index, (start, _) in enumerate(spans):
        keys = (tuple(words[index : index + length]) for length in lengths)
        if start >= copied and (key := next((key for key in keys if key in labels), None)):
            pieces += plain[copied:start], labels[key]
            copied = spans[index + len(key) - 1][1]
    return "".join([*pieces, plain[copied:]]) if pieces else text


def _key(spelling: str) -> tuple[str, ...]:
    return tuple(spelling[start:end].casefold() for start, end in _words(spelling))


def _words(text: str) -> Iterator[tuple[int, int]]:
    """The spans of the words, cut at digits and capitals. A random id holds none."""
    for chunk in _CHUNK.finditer(text):
        cuts = [
            index
            for index in range(chunk.start() + 1, chunk.end())
            if text[index].isdigit() != text[index - 1].isdigit()
            or (text[index].isupper() and text[index - 1].islower())
            or (text[index - 1 : index + 1].isupper() and _is_lower_at(text, index + 1))
        ]
        spans = list(pairwise([chunk.start(), *cuts, chunk.end()]))
        words = [(start, end) for start, end in spans if not text[start].isdigit()]
        is_random = len(spans) >= 4 and not any(end - start >= 4 for start, end in words)
        if not is_random:
            yield from words


def _is_lower_at(text: str, index: int) -> bool:
    return text[index : index + 1].islower()
