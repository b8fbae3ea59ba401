"""Finds a BertSum checkpoint by its name or folder."""

import json
from pathlib import Path

from vidgist.stages.core.errors import ModelError

SHIPPED = {"bertsum-ext": "ext", "bertsum-abs": "abs", "matchsum": "matchsum"}
_WEIGHTS = Path(__file__).parent / "weights"


def kind_of(name: str | Path) -> str | None:
    """One of "ext", "abs" and "matchsum", or None for anything but a BertSum."""
    if name in SHIPPED:
        return SHIPPED[str(name)]
    try:
        config = json.loads((Path(name).expanduser() / "config.json").read_bytes())
        return str(config["model"]["kind"]) if config["model_type"] == "vidgist-bertsum" else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def locate(name: str | Path) -> Path:
    if kind_of(name) is None:
        raise ModelError(f"{name} is not a BertSum checkpoint.")
    return _WEIGHTS / name if name in SHIPPED else Path(name).expanduser().resolve()
