"""Speech without summaries: HowTo100M's captions, a batch's results, and transcript files."""

import json
from collections.abc import Iterator

from vidgist.corpora.records import BadRow, CorpusFile, Pair, Wanted, checked
from vidgist.corpora.splits import require_split
from vidgist.result import Result
from vidgist.stages.core.errors import InputError
from vidgist.stages.core.transcript import Transcript
from vidgist.stages.ingest import is_url
from vidgist.stages.ingest.text import check_size, read_bytes
from vidgist.tables.json_records import json_members
from vidgist.tables.lines import read_lines


def read_howto100m(file: CorpusFile, wanted: Wanted) -> Iterator[Pair | BadRow]:
    """One object of video ids, each with the lists "start", "end" and "text"."""
    require_split(wanted.split, file.split)
    for number, (id, captions) in enumerate(json_members(file.path), 1):
        place = f"{file.name}:{number}"
        cues = captions.get("text") if isinstance(captions, dict) else None
        if not isinstance(cues, list):
            yield BadRow(place, "The video has no list of captions.")
            continue
        # A cue is no sentence, so they are joined without line breaks.
        words = (word for cue in cues if isinstance(cue, str) for word in cue.split())
        yield checked(Pair(id or place, " ".join(words), ""), place, wanted)


def read_results(file: CorpusFile, wanted: Wanted) -> Iterator[Pair | BadRow]:
    require_split(wanted.split, file.split)
    for number, line in enumerate(read_lines(file.path, "utf-8"), 1):
        place = f"{file.name}:{number}"
        try:
            result = Result.from_dict(json.loads(line))
        except (InputError, ValueError, TypeError, AttributeError):
            if line.strip():
                yield BadRow(place, "The row is not a result that this release can read.")
            continue
        if result.error:
            yield BadRow(place, "The input failed in the batch.")
        else:
            pair = Pair(result.id, _sentences(result.transcript), "", _group(result.id, file))
            yield checked(pair, place, wanted)


def read_transcript(file: CorpusFile, wanted: Wanted) -> Iterator[Pair | BadRow]:
    require_split(wanted.split, file.split)
    check_size(file.path.stat().st_size)
    text = _sentences(read_bytes(file.path.read_bytes()))
    yield checked(Pair(file.name, text, "", _group(file.name, file)), file.name, wanted)


def _group(name: str, file: CorpusFile) -> str:
    """The folder in a recording's name, or else the folder of the file that holds it."""
    folder = "" if is_url(name) else name.rpartition("/")[0]
    return folder or file.path.resolve().parent.name


def _sentences(transcript: Transcript) -> str:
    return "\n".join(sentence.text for sentence in transcript.kept)
