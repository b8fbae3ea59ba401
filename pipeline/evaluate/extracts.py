"""The baselines that quote sentences of the text."""

from collections.abc import Iterable, Sequence

from vidgist.stages.core.overlap import greedy_oracle
from vidgist.stages.summarize.terms import terms
from vidgist.stages.summarize.textrank import textrank

_SENTENCES = 3


def extracts(sentences: Sequence[str], reference: str, words: int | None) -> dict[str, str]:
    """Each baseline's summary: three sentences, or else as near to `words` as it can come."""
    centrality = textrank([terms(sentence) for sentence in sentences])
    in_order = range(len(sentences))
    by_centrality = sorted(in_order, key=lambda place: -centrality[place])
    chosen = {
        "lead" if words else "lead-3": _first(in_order, sentences, words),
        "textrank-baseline": _first(by_centrality, sentences, words),
        "oracle": greedy_oracle(sentences, reference, len(sentences) if words else _SENTENCES),
    }
    return {name: "\n".join(sentences[at] for at in sorted(chosen[name])) for name in chosen}


def count_words(text: str) -> int:
    """A mark that stands alone is not one."""
    return sum(any(map(str.isalnum, piece)) for piece in text.split())


def _first(ranking: Iterable[int], sentences: Sequence[str], words: int | None) -> list[int]:
    if words is None:
        return list(ranking)[:_SENTENCES]
    taken: list[int] = []
    for place in ranking:
        length = count_words(sentences[place])
        if taken and length > 2 * words:
            break
        taken.append(place)
        words -= length
    return taken
