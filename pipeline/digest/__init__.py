"""One summary of many inputs, or one answer from them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from vidgist.batch.options import BatchInput
from vidgist.digest.record import Digest, Video

if TYPE_CHECKING:
    from vidgist.settings import Settings

__all__ = ["Digest", "Video", "digest"]


def digest(
    inputs: BatchInput | Iterable[BatchInput],
    settings: "Settings | None" = None,
    *,
    limit: int | None = None,
) -> Digest:
    """Summarize as a whole what `batch` takes, or a folder that it wrote.

    With `settings.query`, answer that. An input that fails is recorded in `Digest.videos`; a
    VidgistError is raised only if all do.
    """
    from vidgist.digest.making import make_digest
    from vidgist.settings import Settings

    return make_digest(inputs, settings or Settings(), limit)
