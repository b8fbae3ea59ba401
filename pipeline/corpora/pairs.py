"""Tables with a text and a summary a row: users' own, the hub's and PreSumm's shards."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple

from vidgist.corpora.records import BadRow, CorpusFile, Pair, Wanted, checked, unreadable_row
from vidgist.corpora.splits import SplitError, canonical, require_split
from vidgist.stages.core.errors import InputError
from vidgist.tables import read_rows
from vidgist.tables.cells import NoColumnError, Row, cell_text, headings_like, headings_named

# For each role, the most telling headings first.
_HEADINGS = {
    "id": ("id", "(video|article|doc|document|item|talk) id|uid|uuid|guid|key"),
    "summary": (
        "summary|summaries",
        "highlights|abstract|synopsis|tldr|tl dr",
        "(gold|reference|target|human) summary|summary text",
        "tgt|(target|reference)( text)?",
        "description|desc",
        "output( text)?|headline",
    ),
    "text": (
        "text|transcripts?|transcription",
        "article|documents?|dialog(ue)?",
        "(article|document|full|source|input|transcript) text|content|body|captions|subtitles",
        "src|input",
        "source",
    ),
    "group": ("group", "(group|series|playlist|course|cluster)( id)?"),
    "split": ("split",),
}
_BETWEEN_DOCUMENTS = "|||||"


class Layout(NamedTuple):
    """The heading of each role, as it is written."""

    id: str | None
    text: str
    summary: str | None
    group: str | None
    split: str | None


def read_pairs(file: CorpusFile, wanted: Wanted) -> Iterator[Pair | BadRow]:
    rows = read_rows(file.path, partial(find_layout, wanted=wanted))
    return pairs_of(rows, file.name, file.split, wanted)


def pairs_of(
    rows: Iterable[Row], name: str, split: str | None, wanted: Wanted
) -> Iterator[Pair | BadRow]:
    """The rows are in `split`, unless a column says otherwise."""
    for number, row in rows:
        place = f"{name}:{number}"
        if isinstance(row, str):
            yield unreadable_row(place, row)
            continue
        try:
            yield from _row_pairs(row, place, split, wanted)
        except SplitError:
            raise
        except InputError as error:
            yield BadRow(place, str(error))


@lru_cache(maxsize=16)
def find_layout(headings: tuple[str, ...], wanted: Wanted) -> Layout:
    named = {"text": wanted.text_column, "summary": wanted.summary_column}
    needed = ("text", "summary") if wanted.labelled else ("text",)
    found: dict[str, Any] = {}
    for role, patterns in _HEADINGS.items():
        if name := named.get(role):
            matches = headings_named(name, headings)
        else:
            free = [heading for heading in headings if heading not in named.values()]
            matches = headings_named(role, free) or headings_like(patterns, free)
        if role in needed and not matches:
            raise NoColumnError(f'No column is called "{name or role}".')
        if role in needed and len(matches) > 1:
            raise InputError(f'Several columns could hold the {role}: call only one "{role}".')
        found[role] = matches[0] if len(matches) == 1 else None
    return Layout(**found)._replace(summary=found["summary"] if wanted.labelled else None)


def _row_pairs(
    row: Mapping[str, Any], place: str, split: str | None, wanted: Wanted
) -> Iterator[Pair | BadRow]:
    layout = find_layout(tuple(row), wanted)

    def cell(heading: str | None) -> str:
        return "" if heading is None else _text(row[heading])

    if layout.split is None:
        require_split(wanted.split, split)
    elif wanted.split not in (None, canonical(cell(layout.split))):
        return
    id = cell(layout.id).strip() or place
    group = cell(layout.group).strip() or None
    value = row[layout.text]
    if isinstance(value, list) and layout.text.lower() == "documents":
        documents = list(map(_text, value))
    else:
        documents = _text(value).split(_BETWEEN_DOCUMENTS)
    if len(documents) > 1:
        documents = [document.strip() for document in documents if document.strip()]
    if wanted.labelled or len(documents) < 2:
        yield checked(Pair(id, "\n".join(documents), cell(layout.summary), group), place, wanted)
    else:
        for number, document in enumerate(documents, 1):
            yield Pair(f"{id}/{number}", document, "", id)


def _text(value: object) -> str:
    """A cell may list sentences, tokens, or as PreSumm has it, the tokens of each sentence."""
    if not isinstance(value, list):
        return cell_text(value).replace("\r\n", "\n")
    parts = [
        " ".join(map(cell_text, part)) if isinstance(part, list) else cell_text(part)
        for part in value
    ]
    are_tokens = not any(" " in part for part in parts)
    return (" " if are_tokens else "\n").join(parts)
