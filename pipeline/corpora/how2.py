"""How2's files: a transcript a line in "tran", and its description a line in "desc"."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from vidgist.corpora.records import BadRow, CorpusFile, Pair, Wanted, checked
from vidgist.corpora.splits import require_split
from vidgist.stages.core.errors import InputError
from vidgist.tables.lines import encoding_of, read_lines, suffix_of

_ROLE = re.compile(r"(?<![a-z])(tran|desc)(?![a-z])")
# A YouTube id, or another that no word could be taken for.
_ID = re.compile(r"(?![A-Za-z][a-z]+(-[a-z]+)*$)[\w-]{11}|[A-Za-z][\w-]*[\d_][\w-]*", re.ASCII)
_SENTENCE_END = re.compile(r"(?<= [.?!]) +(?=[^\s.?!')\]])")
_LINES_SAMPLED = 50

Line = tuple[int, str]


def role_of(path: Path) -> str | None:
    """Whether this is a "tran" or a "desc" file."""
    found = _ROLE.search(path.name) if suffix_of(path) == ".txt" else None
    return found[1] if found else None


def twin(path: Path, role: str) -> Path:
    return path.with_name(_ROLE.sub(role, path.name, count=1))


def read_how2(file: CorpusFile, wanted: Wanted) -> Iterator[Pair | BadRow]:
    require_split(wanted.split, file.split)
    tran, desc = twin(file.path, "tran"), twin(file.path, "desc")
    if wanted.labelled and (tran == desc or not desc.exists()):
        raise InputError('A "tran" file needs the "desc" file of the same name beside it.')
    has_ids = _has_ids(tran, desc)
    if wanted.labelled and not has_ids:
        _require_alignment(tran, desc)
    summaries = (_keyed(line, has_ids) for line in _lines(desc))
    waiting: dict[str, str] = {}
    for line in _lines(tran):
        place = f"{file.name}:{line[0]}"
        key, text = _keyed(line, has_ids)
        # Files in the same order keep nothing waiting.
        while wanted.labelled and key not in waiting and (found := next(summaries, None)):
            waiting[found[0]] = found[1]
            if not has_ids and int(found[0]) > line[0]:
                break
        text, summary = (_SENTENCE_END.sub("\n", part) for part in (text, waiting.pop(key, "")))
        yield checked(Pair(key if has_ids else place, text, summary), place, wanted)
    if wanted.labelled:
        for _ in (*waiting, *(key for key, _ in summaries)):
            yield BadRow(twin(Path(file.name), "desc").as_posix(), "The text is empty.")


def _lines(path: Path) -> Iterator[Line]:
    numbered = enumerate(read_lines(path, encoding_of(path)), 1)
    return ((number, line.strip()) for number, line in numbered if line.strip())


def _keyed(line: Line, has_ids: bool) -> tuple[str, str]:
    """The line's id, or else its number, and its words."""
    number, text = line
    if not has_ids:
        return str(number), text
    id = text.split(maxsplit=1)[0]
    return id, text.removeprefix(id).lstrip()


def _has_ids(tran: Path, desc: Path) -> bool:
    def openings(path: Path) -> list[str]:
        return [text.split(maxsplit=1)[0] for _, text in islice(_lines(path), _LINES_SAMPLED)]

    words = openings(tran)
    if sum(bool(_ID.fullmatch(word)) for word in words) * 2 > len(words):
        return True
    # Ids of any other form show by opening the same lines of both files.
    return len(set(words)) > 1 and desc != tran and desc.exists() and words == openings(desc)


def _require_alignment(tran: Path, desc: Path) -> None:
    """Without ids, one lost line would give every later video another's description."""
    counts = [max((number for number, _ in _lines(path)), default=0) for path in (tran, desc)]
    if counts[0] != counts[1]:
        raise InputError(
            f"The transcripts fill {counts[0]} lines and the descriptions {counts[1]}. "
            "Without ids they cannot be matched."
        )
