"""Finds a model's files: in a local folder, or on the hub, which is asked only once."""

import hashlib
import logging
import os
from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Any

from vidgist.stages.core import progress
from vidgist.stages.core.errors import ModelError
from vidgist.stages.core.folders import cache_folder

# Loading these formats can run code, and they repeat the safetensors.
PICKLED_WEIGHTS = ["*.bin", "*.pt", "*.pth", "*.ckpt", "*.pkl", "*.h5"]


def fetch(model_or_folder: str | Path, file_patterns: Sequence[str]) -> Path:
    """The folder that holds the model's files, downloading those that match a pattern.

    A pattern that names weights (`*.safetensors`) must match a file; others are optional.
    """
    model = str(model_or_folder)
    folder = Path(model).expanduser()
    if folder.is_dir():
        _require_weights(model, folder, file_patterns)
        return folder.resolve()
    if isinstance(model_or_folder, Path) or folder.is_absolute() or model.startswith("."):
        raise ModelError(f"The model folder {model} does not exist.")

    # The receipt lists what a finished download brought, and spares importing the hub's client.
    request = hashlib.sha256(repr((model, sorted(file_patterns))).encode()).hexdigest()[:16]
    receipt = cache_folder("models") / f"download-{request}.txt"
    listed = receipt.read_text("utf-8").splitlines() if receipt.exists() else []
    if listed and all(Path(line).exists() for line in listed):
        return Path(listed[0])

    folder = _download(model, file_patterns)
    _require_weights(model, folder, file_patterns)
    files = [file for pattern in file_patterns for file in folder.glob(pattern)]
    draft = receipt.with_suffix(f".{os.getpid()}")
    draft.write_text("\n".join(map(str, [folder, *files])), "utf-8")
    draft.replace(receipt)
    return folder


def _require_weights(model: str, folder: Path, file_patterns: Sequence[str]) -> None:
    weights = [pattern for pattern in file_patterns if pattern.endswith(".safetensors")]
    if weights and not any(any(folder.glob(pattern)) for pattern in weights):
        raise ModelError(f"The model {model} has no weights in safetensors format.")


def _names_pickles(file_patterns: Sequence[str]) -> bool:
    """A caller that asks for these by name must load them with torch's `weights_only`."""
    return any(pattern.endswith(".bin") for pattern in file_patterns)


def _download(model: str, file_patterns: Sequence[str]) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import constants, errors, snapshot_download

    constants.HF_HUB_DISABLE_TELEMETRY = True  # The client may have been imported earlier.
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with progress.task("Downloading a model") as update:
            folder = snapshot_download(
                model,
                allow_patterns=list(file_patterns),
                ignore_patterns=[] if _names_pickles(file_patterns) else PICKLED_WEIGHTS,
                tqdm_class=_reporting_bar(update),
            )
    except errors.HFValidationError:
        cause = "it is neither a folder nor a valid name on the hub"
    except errors.GatedRepoError:
        cause = "it is gated; accept its terms on the hub and set HF_TOKEN"
    except errors.RepositoryNotFoundError:
        cause = "it is not a folder, and the hub has no public model of that name"
    except errors.HfHubHTTPError as error:
        cause = f"the hub answered with HTTP status {error.response.status_code}"
    except Exception as error:  # The client lets its HTTP library's errors through.
        cause = str(error.__cause__ or error).strip().partition("\n")[0] or type(error).__name__
    else:
        return Path(str(folder))
    finally:
        logger.setLevel(level)
    raise ModelError(f"The model {model} is unavailable: {cause.rstrip('.')}.")


def _reporting_bar(update: progress.Update) -> Any:
    """A silent progress bar class for the hub's client that passes byte counts to `update`."""
    from tqdm import tqdm

    lock = Lock()

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **kwargs: Any) -> None:
            super().__init__(*args, **{**kwargs, "disable": True})
            self.counts_bytes = kwargs.get("unit") == "B"

        def update(self, n: float | None = 1) -> None:
            with lock:
                self.n += n or 0
                if self.counts_bytes:
                    update(self.n, self.total or None)

    return Bar
