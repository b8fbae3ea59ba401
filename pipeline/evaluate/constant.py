"""The one string that scores best against a corpus's summaries without reading any text."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from vidgist.stages.core.overlap import porter_stem, tokens

_SAMPLE = 10_000
_CANDIDATES = 2_000

_Use = tuple[str, int]
"""A stem, and whether this is its first use in a summary, its second, and so on."""


def best_constant(summaries: Sequence[str]) -> str:
    """The words with the highest mean ROUGE-1, each at its mean place in the summaries.

    At any one length a word's worth does not depend on the others, so the search is exact.
    """
    sample = [tokens(summary) for summary in summaries[:: 1 + len(summaries) // _SAMPLE]]
    lengths_with: defaultdict[_Use, list[int]] = defaultdict(list)
    places: defaultdict[_Use, float] = defaultdict(float)
    for words in sample:
        seen: Counter[str] = Counter()
        for place, stem in enumerate(map(porter_stem, words)):
            seen[stem] += 1
            lengths_with[stem, seen[stem]].append(len(words))
            places[stem, seen[stem]] += place / len(words)
    uses = sorted(lengths_with, key=lambda use: -len(lengths_with[use]))[:_CANDIDATES]
    if not uses:
        return ""

    lengths = np.unique([len(words) for words in sample])
    histograms = np.array(
        [np.bincount(lengths.searchsorted(lengths_with[use]), None, len(lengths)) for use in uses]
    )
    sizes = np.arange(1, len(uses) + 1)
    worth = (2 / np.add.outer(sizes, lengths)) @ histograms.T
    size = int(np.sort(worth)[:, ::-1].cumsum(1).diagonal().argmax()) + 1
    chosen = [uses[index] for index in np.argsort(-worth[size - 1], kind="stable")[:size]]

    counts = Counter(word for words in sample for word in words)
    spelling = {porter_stem(word): word for word, _ in reversed(counts.most_common())}
    chosen.sort(key=lambda use: places[use] / len(lengths_with[use]))
    return " ".join(spelling[stem] for stem, _ in chosen)
