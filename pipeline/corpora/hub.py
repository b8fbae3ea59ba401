"""Data sets on the hub, or in a folder laid out as one. Rows are fetched as they are read."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from vidgist.corpora.pairs import find_layout, pairs_of
from vidgist.corpora.records import BadRow, Pair, Wanted
from vidgist.corpora.splits import SplitError, canonical
from vidgist.stages.core.errors import InputError
from vidgist.tables import READERS
from vidgist.tables.lines import suffix_of

_NAME = re.compile(r"(\w[\w.-]*)/\w[\w.-]*(:[\w.-]+)?")
_CNN_DAILYMAIL = "abisee/cnn_dailymail"
_SAVED = ("dataset_dict.json", "state.json")


def is_hub_name(location: str) -> bool:
    """A mistyped path is not sent to the hub, if a folder or a suffix shows it to be one."""
    if location.partition(":")[0] == "cnn_dailymail":
        return True
    found = _NAME.fullmatch(location)
    is_file = suffix_of(Path(location)) in (*READERS, ".txt", ".story")
    return bool(found and not is_file and not Path(found[1]).exists())


def is_saved_data_set(folder: Path) -> bool:
    """Whether `save_to_disk` wrote it."""
    return any((folder / name).exists() for name in _SAVED) and any(folder.rglob("*.arrow"))


def read_data_set(location: str, wanted: Wanted) -> Iterator[Pair | BadRow]:
    """`location` is a name or folder, followed by ":" and a configuration if it has several."""
    try:
        rows = _choose(_open(location), wanted.split)
        if rows.column_names:  # Other columns may hold sound or pictures.
            layout = find_layout(tuple(rows.column_names), wanted)
            rows = rows.select_columns(list(dict.fromkeys(filter(None, layout))))
        yield from pairs_of(enumerate(rows, 1), location, None, replace(wanted, split=None))
    except InputError:
        raise
    except Exception as error:  # The library lets its HTTP and Arrow errors through.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise InputError(
            f"This is neither a file nor a data set that can be read: {cause.rstrip('.')}."
        ) from None


def _open(location: str) -> dict[str, Any]:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    try:
        import datasets
    except ImportError:
        raise InputError("Reading a data set needs: pip install 'vidgist[train]'.") from None
    datasets.config.HF_UPDATE_DOWNLOAD_COUNTS = False
    if is_saved_data_set(Path(location)):
        saved = datasets.load_from_disk(location)
        return saved if isinstance(saved, dict) else {str(saved.split or "train"): saved}
    name, _, configuration = (
        (location, "", "") if Path(location).exists() else location.partition(":")
    )
    if name in ("cnn_dailymail", _CNN_DAILYMAIL):
        name, configuration = _CNN_DAILYMAIL, configuration or "3.0.0"
    return dict(datasets.load_dataset(name, configuration or None, streaming=True))


def _choose(splits: dict[str, Any], split: str | None) -> Any:
    found = [rows for name, rows in splits.items() if split in (None, canonical(name))]
    if len(found) != 1:
        raise SplitError(f"Choose one of its splits: {', '.join(splits)}.")
    return found[0]
