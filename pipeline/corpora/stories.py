"""CNN/DailyMail's .story files: paragraphs, then each highlight after an "@highlight" line."""

import re
from collections.abc import Iterator

from vidgist.corpora.records import BadRow, CorpusFile, Pair, Wanted, checked
from vidgist.stages.ingest.text import check_size, decode_text

_HIGHLIGHT = re.compile(r"(?m)^@highlight\b")
_ENDINGS = tuple(".!?:'\"`’”)…")


def read_story(file: CorpusFile, wanted: Wanted) -> Iterator[Pair | BadRow]:
    if not file.lists.include(file.path.stem, wanted.split, file.split):
        return
    check_size(file.path.stat().st_size)
    lines = decode_text(file.path.read_bytes()).splitlines()
    story = "\n".join(filter(None, map(str.strip, lines)))
    article, *highlights = map(_with_full_stops, _HIGHLIGHT.split(story))
    yield checked(
        Pair(file.path.stem, article, "\n".join(filter(None, highlights))), file.name, wanted
    )


def _with_full_stops(text: str) -> str:
    """Highlights and picture captions come without."""
    lines = text.strip().splitlines()
    return "\n".join(line if line.endswith(_ENDINGS) else f"{line}." for line in lines)
