"""Runs BertSum checkpoints. A document is a list of sentences, of any length."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from vidgist.stages.summarize.bertsum.folders import SHIPPED, kind_of

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

__all__ = ["SHIPPED", "extract", "generate", "kind_of", "score_sentences"]

Documents = Sequence[Sequence[str]]


def score_sentences(
    documents: Documents, model: str | Path = "bertsum-ext", device: str = "auto"
) -> "list[NDArray[np.float32]]":
    """Each sentence's chance of belonging in the summary. MatchSum gives its extractor's."""
    from vidgist.stages.summarize.bertsum import extraction
    from vidgist.stages.summarize.bertsum.model import open_model

    return extraction.score_sentences(open_model(model, device).extractor(), documents)


def extract(
    documents: Documents,
    model: str | Path = "bertsum-ext",
    device: str = "auto",
    scores: "Sequence[NDArray[np.float32]] | None" = None,
) -> list[list[int]]:
    """The places of each summary's sentences, in order. `scores` spares scoring them again."""
    from vidgist.stages.summarize.bertsum import extraction
    from vidgist.stages.summarize.bertsum.model import open_model

    scores = score_sentences(documents, model, device) if scores is None else scores
    return extraction.extract(open_model(model, device), documents, scores)


def generate(
    documents: Documents, model: str | Path = "bertsum-abs", device: str = "auto"
) -> list[list[str]]:
    """Each summary's sentences, punctuated but not checked against the document."""
    from vidgist.stages.summarize.bertsum import generation, spelling
    from vidgist.stages.summarize.bertsum.model import open_model

    return spelling.punctuated(generation.generate(open_model(model, device), documents), device)
