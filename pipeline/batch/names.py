"""The private file that says which source and which names each masked result stands for."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from vidgist.batch.work import Finished, Pending
from vidgist.files import check_writable
from vidgist.stages.core.errors import SettingsError

_OPENING = b'{"item": '


class NamesFile:
    """JSON lines, added to as items finish. An item's last line is the one that counts."""

    def __init__(self, path: Path, out: Path) -> None:
        if Path(os.path.realpath(path)).is_relative_to(os.path.realpath(out)):
            raise SettingsError("Keep the names file out of the output folder, which gets shared.")
        check_writable(path, "The names file", [])
        self.path = path
        self._fingerprints: dict[int, str] = {}
        if not path.exists():
            return
        with path.open("rb") as file:
            if not _OPENING.startswith(file.read(len(_OPENING))):
                raise SettingsError("The names file already holds something else.")
            file.seek(0)
            for line in file:
                with suppress(ValueError, LookupError, TypeError):  # A kill can cut a line short.
                    entry = json.loads(line)
                    self._fingerprints[entry["item"]] = entry["fingerprint"]

    def has(self, number: int, fingerprint: str) -> bool:
        return self._fingerprints.get(number) == fingerprint

    def add(self, group: Sequence[tuple[Pending, Finished]]) -> None:
        with open(self.path, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            self.path.chmod(0o600)
            if file.tell():
                file.seek(-1, os.SEEK_END)
                if file.read(1) != b"\n":
                    file.write(b"\n")
            for pending, finished in group:
                entry = {
                    "item": pending.number,
                    "id": finished.result["id"],
                    "source": pending.source.name,
                    "names": finished.names,
                    "fingerprint": pending.fingerprint,
                }
                file.write(json.dumps(entry, ensure_ascii=False).encode(errors="replace") + b"\n")
            file.flush()
            os.fsync(file.fileno())
