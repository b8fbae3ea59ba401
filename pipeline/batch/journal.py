"""What a job has finished, in SQLite. It holds results and hashes, never a raw source."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

_SCHEMA = """
PRAGMA secure_delete = ON;  -- A result that is replaced may have been an unmasked one.
PRAGMA temp_store = FILE;
CREATE TABLE IF NOT EXISTS items (
    number INTEGER PRIMARY KEY, identity TEXT UNIQUE, playlist TEXT,
    fingerprint TEXT, settings TEXT  -- Both are null unless the item is done.
);
CREATE INDEX IF NOT EXISTS items_by_playlist ON items (playlist) WHERE playlist IS NOT NULL;
CREATE TABLE IF NOT EXISTS files (
    number INTEGER, name TEXT, size INTEGER, PRIMARY KEY (number, name)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS results (number INTEGER PRIMARY KEY, line BLOB);
CREATE TABLE IF NOT EXISTS unmasked (number INTEGER PRIMARY KEY);
CREATE TEMP TABLE plan (position INTEGER PRIMARY KEY, number INTEGER UNIQUE);
CREATE TEMP TABLE seen (identity TEXT PRIMARY KEY, times INTEGER) WITHOUT ROWID;
"""


@dataclass(frozen=True, slots=True)
class Place:
    position: int
    """Among this run's inputs, counted from 1."""
    number: int
    """The item's own, for good. Its files' names start with it."""
    finished: str | None
    """The fingerprint of what an earlier run finished."""


class Journal:
    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(path)
        self._run = self._database.execute
        self._database.executescript(_SCHEMA)
        self.planned = 0

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._database:
            yield

    def place(self, identity: str, playlist: str | None) -> Place:
        """Add an input to this run. One that comes again is another item."""
        self._run(
            "INSERT INTO seen VALUES (?, 1) ON CONFLICT (identity) DO UPDATE SET times = times + 1",
            [identity],
        )
        (times,) = self._run("SELECT times FROM seen WHERE identity = ?", [identity]).fetchone()
        identity = f"{identity}/{times}"
        self._run(
            "INSERT OR IGNORE INTO items (identity, playlist) VALUES (?, ?)", [identity, playlist]
        )
        query = "SELECT number, fingerprint FROM items WHERE identity = ?"
        number, finished = self._run(query, [identity]).fetchone()
        self._plan(number)
        return Place(self.planned, number, finished)

    def place_earlier(self, playlist: str, settings: str) -> int:
        """Keep the finished videos that a playlist no longer lists, and say how many there are."""
        rows = self._run(
            "SELECT number, identity FROM items WHERE playlist = ? AND settings = ? "
            "AND number NOT IN (SELECT number FROM plan) ORDER BY number",
            [playlist, settings],
        ).fetchall()
        for number, identity in rows:
            # Another playlist may list the video later, and must not take this item.
            self._run("INSERT OR REPLACE INTO seen VALUES (?, ?)", identity.rpartition("/")[::2])
            self._plan(number)
        return len(rows)

    def _plan(self, number: int) -> None:
        self.planned += 1
        self._run("INSERT INTO plan VALUES (?, ?)", [self.planned, number])

    def is_done(self, identity: str) -> bool:
        query = "SELECT 1 FROM items WHERE identity = ? AND fingerprint IS NOT NULL"
        return self._run(query, [f"{identity}/1"]).fetchone() is not None

    def unmasked_outside_plan(self) -> int:
        """How many unmasked items this run would leave as they are."""
        query = "SELECT count(*) FROM unmasked WHERE number NOT IN (SELECT number FROM plan)"
        return int(self._run(query).fetchone()[0])

    def is_unmasked(self, number: int) -> bool:
        return self._run("SELECT 1 FROM unmasked WHERE number = ?", [number]).fetchone() is not None

    def mark_unmasked(self, number: int) -> None:
        self._run("INSERT OR IGNORE INTO unmasked VALUES (?)", [number])

    def mark_masked(self, number: int) -> None:
        self._run("DELETE FROM unmasked WHERE number = ?", [number])

    def files(self, number: int) -> dict[str, int]:
        """Sizes by name."""
        return dict(self._run("SELECT name, size FROM files WHERE number = ?", [number]))

    def begin(self, number: int, names: Iterable[str]) -> None:
        """Note files before they are written, so that a kill leaves none unaccounted for."""
        self._run("UPDATE items SET fingerprint = NULL, settings = NULL WHERE number = ?", [number])
        for name in names:
            self._run("INSERT OR IGNORE INTO files VALUES (?, ?, 0)", [number, name])

    def record(self, number: int, line: bytes, files: Mapping[str, int]) -> None:
        self._run("INSERT OR REPLACE INTO results VALUES (?, ?)", [number, line])
        self._run("DELETE FROM files WHERE number = ?", [number])
        for name, size in files.items():
            self._run("INSERT INTO files VALUES (?, ?, ?)", [number, name, size])

    def mark_done(self, number: int, fingerprint: str, settings: str) -> None:
        self._run(
            "UPDATE items SET fingerprint = ?, settings = ? WHERE number = ?",
            [fingerprint, settings, number],
        )

    def lines(self) -> Iterator[bytes]:
        """This run's results in input order."""
        query = "SELECT line FROM plan CROSS JOIN results USING (number) ORDER BY position"
        for (line,) in self._run(query):
            yield line
