"""PRIMERA's pyramid masking: what several documents share is masked, and becomes their summary."""

import random
from collections.abc import Sequence

from vidgist.stages.summarize.digest.pyramid import select_sentences
from vidgist.train.gaps import gap_count


def mask_pyramid(
    documents: Sequence[Sequence[str]],
    rng: random.Random,
    *,
    mask: str,
    ratio: float = 0.3,
    visible: float = 0.5,
) -> tuple[list[list[str]], list[str]]:
    """Each document's sentences, with `mask` for each gap, and the target.

    The share `visible` of the target, rounded down, stays in the source, which teaches copying.
    """
    chosen = select_sentences(documents, gap_count(sum(map(len, documents)), ratio))
    source = [list(document) for document in documents]
    for document, sentence in rng.sample(chosen, len(chosen) - int(visible * len(chosen))):
        source[document][sentence] = mask
    return source, [documents[document][sentence] for document, sentence in chosen]
