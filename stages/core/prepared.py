"""A cache of files that are slow to make from a model, such as its export.

They are made once, in a child process, so that torch and the memory it took are gone afterwards
and whatever the libraries print stays off the terminal.
"""

import hashlib
import importlib
import os
import pickle
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vidgist.stages.core import progress
from vidgist.stages.core.errors import ModelError, VidgistError
from vidgist.stages.core.folders import cache_folder

Argument = str | int | float | Path | None

NO_TELEMETRY = {
    "OPENVINO_TELEMETRY_OPTOUT": "1",
    "NNCF_CI": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
}


@dataclass(frozen=True, slots=True)
class Job:
    function: str
    """`package.module:name`, called with an empty folder to fill and then the arguments."""
    arguments: tuple[Argument, ...] = ()
    """A Path stands for the weights there: when they change, the job is run again."""
    version: int | str = 1

    def folder(self) -> Path:
        identity = (self.function, self.version, [_identify(value) for value in self.arguments])
        name = hashlib.sha256(repr(identity).encode()).hexdigest()[:24]
        return cache_folder("models").resolve() / name


def prepare(*jobs: Job) -> list[Path]:
    """Each job's folder, running those that have none yet."""
    folders = [job.folder() for job in jobs]
    if all(folder.is_dir() for folder in folders):
        return folders
    from filelock import FileLock

    # One lock for all models, so that parallel workers never add up their peaks of memory.
    lock = FileLock(cache_folder("models") / "preparing.lock")
    with progress.task("Preparing a model (first use only)"), lock:
        missing = {f: job for f, job in zip(folders, jobs, strict=True) if not f.is_dir()}
        if missing:
            _run_in_child(missing)
    return folders


def resolve(function: str) -> Any:
    module, _, name = function.partition(":")
    return getattr(importlib.import_module(module), name)


def _identify(value: Argument) -> object:
    if not isinstance(value, Path):
        return value
    files = [*value.glob("*.safetensors"), *value.glob("config.json")]
    stats = [file.stat() for file in sorted(files) or [value]]
    return str(value.resolve()), [(stat.st_size, stat.st_mtime_ns) for stat in stats]


def _run_in_child(jobs: dict[Path, Job]) -> None:
    child = subprocess.run(
        [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
        input=pickle.dumps(jobs),
        capture_output=True,
        env={**os.environ, **NO_TELEMETRY, "PYTHONPATH": os.pathsep.join(sys.path)},
    )
    if child.returncode:
        output = child.stderr.decode(errors="replace").strip()
        cause = output.rpartition("\n")[2]
        if child.returncode < 0:
            cause = f"it was stopped by signal {-child.returncode}, perhaps for lack of memory"
        # The cause carries the child's traceback for whoever debugs this.
        raise ModelError(f"A model could not be prepared: {cause}") from RuntimeError(output)


def _serve() -> None:
    import tempfile
    import traceback

    jobs: dict[Path, Job] = pickle.load(sys.stdin.buffer)
    for folder, job in jobs.items():
        for abandoned in folder.parent.glob("draft-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        try:
            with tempfile.TemporaryDirectory(prefix="draft-", dir=folder.parent) as scratch:
                draft = Path(scratch, folder.name)
                draft.mkdir()
                resolve(job.function)(draft, *job.arguments)
                draft.rename(folder)
        except Exception as error:
            traceback.print_exc()
            cause = str(error).strip().partition("\n")[0]
            sys.exit(
                cause if isinstance(error, VidgistError) else f"{type(error).__name__}: {cause}"
            )
