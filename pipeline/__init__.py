"""A video in, an anonymized summary out.

>>> import vidgist
>>> vidgist.summarize("talk.mp4", vidgist.Settings(points=5)).summary.text  # doctest: +SKIP
"""

from typing import TYPE_CHECKING

from vidgist.api import summarize, transcribe

# Each function takes its subpackage's name for good, because the subpackage is now imported. They
# load the rest when called. Reach their modules with `from vidgist.batch.tables import ...`.
from vidgist.batch import Failure, Report, batch
from vidgist.digest import Digest, digest
from vidgist.evaluate import evaluate
from vidgist.result import Result
from vidgist.stages.core.errors import (
    DownloadError,
    InputError,
    LanguageError,
    ModelError,
    SettingsError,
    VidgistError,
)
from vidgist.train import train

if TYPE_CHECKING:
    from vidgist.settings import Settings
else:

    def __getattr__(name):
        """Settings brings in pydantic, which a program that imports one stage can do without."""
        if name != "Settings":
            raise AttributeError(f"module 'vidgist' has no attribute {name!r}")
        from vidgist.settings import Settings

        return Settings


__all__ = [
    "Digest",
    "DownloadError",
    "Failure",
    "InputError",
    "LanguageError",
    "ModelError",
    "Report",
    "Result",
    "Settings",
    "SettingsError",
    "VidgistError",
    "batch",
    "digest",
    "evaluate",
    "summarize",
    "train",
    "transcribe",
]
