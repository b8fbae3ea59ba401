"""Expands what the user gave into single sources, lazily and in order."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from vidgist.batch import paths
from vidgist.batch.columns import row_source
from vidgist.batch.options import BatchInput, JobOptions
from vidgist.batch.tables import is_table, read_table
from vidgist.cache import make_key
from vidgist.reading import ingest_options, is_one_video
from vidgist.source import Source
from vidgist.stages import ingest
from vidgist.stages.core import progress
from vidgist.stages.core.errors import InputError, SettingsError

_LIST_SUFFIXES = (".txt", ".list", ".lst", ".urls", ".csv", "")
_LONGEST_LIST = 100 * 10**6


@dataclass(frozen=True, slots=True)
class Listed:
    source: Source
    identity: str
    """The same on every run, whatever the content."""
    playlist: str | None = None
    """The identity of the playlist that it came from."""


@dataclass(frozen=True, slots=True)
class EndOfPlaylist:
    """Where the videos go that an earlier run found in this playlist."""

    playlist: str


class Lister:
    def __init__(
        self, options: JobOptions, is_own: Callable[[Path], bool], is_done: Callable[[str], bool]
    ) -> None:
        """`is_own` tells the job's own files, and `is_done` the identities that are finished."""
        self._options = options
        self._is_own = is_own
        self._is_done = is_done
        self.ignored = 0

    def expand(self, inputs: BatchInput | Iterable[BatchInput]) -> Iterator[Listed | EndOfPlaylist]:
        given = [inputs] if isinstance(inputs, str | os.PathLike | Mapping) else inputs
        # Rows are streamed. Paths are taken together, since each can affect another's name.
        for is_row, run in groupby(enumerate(given, 1), lambda pair: isinstance(pair[1], Mapping)):
            if not is_row:
                yield from self._locations([str(location) for _, location in run])
                continue
            for number, row in run:
                assert isinstance(row, Mapping)
                yield self._row(row_source(row, self._options.columns, f"row {number}", Path.cwd()))

    def _locations(self, locations: list[str]) -> Iterator[Listed | EndOfPlaylist]:
        if "-" in locations or "" in locations:
            raise SettingsError("A batch takes no standard input or empty name. Give it a file.")
        found = {where: self._find(where) for where in locations if not ingest.is_url(where)}
        names = paths.shortest_names(path for matches in found.values() for path in matches)
        media = paths.media_stems(filter(os.path.isfile, names))
        for location in locations:
            if location not in found:
                yield from self._url(location.strip())
            elif not found[location]:
                problem = "No file has this name or matches it as a pattern."
                yield Listed(replace(Source.at(location), problem=problem), make_key(location))
            for path in found.get(location, ()):
                if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
                    yield from self._folder(path, names[path])
                elif len(names) > 1 and path.name.endswith(".info.json"):
                    self.ignored += 1  # `downloads/*` brings these along.
                elif not paths.belongs_to_media(path, media):
                    yield from self._file(path, names[path])

    def _find(self, location: str) -> list[Path]:
        location = os.path.expanduser(location)  # noqa: PTH111 (Path's raises on "~draft.txt")
        if paths.is_pattern(location):
            return [path for path in paths.matching(location) if not self._is_own(path)]
        path = Path(os.path.abspath(location))  # noqa: PTH100 (a link keeps its own name)
        if self._is_own(path):
            raise SettingsError("An input is a file that this batch writes. Choose another --out.")
        return [path]

    def _folder(self, folder: Path, name: str) -> Iterator[Listed | EndOfPlaylist]:
        problem = "The folder holds no recordings, captions or text."
        for path in paths.walk(folder, self._is_own, set()):
            inner_name = Path(name, path.relative_to(folder)).as_posix()
            if paths.holds_no_speech(path):
                self.ignored += 1
                continue
            problem = ""
            if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113
                cause = "This is a pipe, a device or a folder that cannot be read."
                yield Listed(Source(inner_name, problem=cause), make_key(str(path)))
            else:
                yield from self._file(path, inner_name)
        if problem:
            yield Listed(Source(name, problem=problem), make_key(str(folder)))

    def _file(self, path: Path, name: str) -> Iterator[Listed | EndOfPlaylist]:
        if lines := _read_list(path):
            for number, line in lines:
                if ingest.is_url(line):
                    yield from self._url(line)
                else:
                    problem = f"Line {number} of the list is not a URL."
                    yield self._row(Source(f"{name}:{number}", problem=problem), path)
        elif os.path.isfile(path) and is_table(path, self._options.columns):  # noqa: PTH113
            for source in read_table(path, name, self._options.columns):
                yield self._row(source, path)
        else:
            yield Listed(self._with_captions(Source(name, str(path))), make_key(str(path)))

    def _row(self, source: Source, table: Path | None = None) -> Listed:
        return Listed(self._with_captions(source), make_key(str(table), source.id or source.name))

    def _with_captions(self, source: Source) -> Source:
        settings = self._options.settings
        if not source.location or source.url or settings.force_asr or settings.audio_track:
            return source
        if Path(source.location).suffix.lower() not in ingest.MEDIA_SUFFIXES:
            return source
        captions = ingest.captions_beside(source.location)
        return replace(source, captions=str(captions)) if captions else source

    def _url(self, url: str) -> Iterator[Listed | EndOfPlaylist]:
        single = Listed(Source.at(url), make_key(url))
        if is_one_video(url) or self._is_done(single.identity):
            yield single
            return
        options = ingest_options(self._options.settings)
        try:
            with progress.task("Listing videos"):
                entries = ingest.list_videos(url, options, self._options.limit)
            if not entries:
                raise InputError("The playlist holds no videos.")
        except InputError as error:
            yield replace(single, source=replace(single.source, problem=str(error)))
            entries = []
        if [entry.url.lower() for entry in entries] in ([url.lower()], [f"https://{url.lower()}"]):
            yield single
            return
        for entry in entries:
            source = Source(entry.url, entry.url, title=entry.title)
            yield Listed(source, make_key(entry.id), single.identity)
        yield EndOfPlaylist(single.identity)


def _read_list(path: Path) -> list[tuple[int, str]] | None:
    """The numbered lines of a file that is mostly URLs, comments aside."""
    if path.suffix.lower() not in _LIST_SUFFIXES:
        return None
    try:
        if not path.is_file() or path.stat().st_size > _LONGEST_LIST:
            return None
        with path.open("rb") as file:
            head = file.read(8192).replace(b"\0", b"")
        if not re.search(rb"(^|[\r\n])\W*(https?://|www\.|youtu)", head):
            return None
        text = ingest.decode_text(path.read_bytes())
    except (OSError, InputError):
        return None  # Reading it as a transcript will name the cause.
    lines = [
        (number, content)
        for number, line in enumerate(text.splitlines(), 1)
        if (content := re.sub(r"(^|\s)#.*", "", line).strip().strip('"').strip())
    ]
    is_csv = path.suffix.lower() == ".csv"
    if not lines or (is_csv and not ingest.is_url(lines[0][1])):
        return None
    if is_csv and any(re.search(r"[,;\t]", line) for _, line in lines):
        return None
    addresses = [(number, line.split()[0]) for number, line in lines if ingest.is_url(line)]
    # A title may follow each URL, but a lone line of that kind is more likely a transcript.
    is_list = len(addresses) * 2 > len(lines) and (len(lines) > 1 or addresses == lines)
    return sorted((dict(lines) | dict(addresses)).items()) if is_list else None
