"""ROUGE, with the values that the rouge-score package gives, but quick enough to search with."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

Tokens = Sequence[str]

_TOKEN = re.compile(r"[a-z0-9]+")


def tokens(text: str, stem: bool = False) -> list[str]:
    """The lower-cased runs of ASCII letters and digits."""
    found = _TOKEN.findall(text.lower())
    return list(map(porter_stem, found)) if stem else found


@lru_cache(maxsize=200_000)
def porter_stem(token: str) -> str:
    from nltk.stem.porter import PorterStemmer

    return str(PorterStemmer().stem(token)) if len(token) > 3 else token


def ngrams(tokens: Tokens, n: int) -> Counter[tuple[str, ...]]:
    return Counter(zip(*(tokens[start:] for start in range(n)), strict=False))


def f1(matches: int, candidate_size: int, reference_size: int) -> float:
    return 2 * matches / (candidate_size + reference_size) if matches else 0.0


def rouge_n(candidate: Tokens, reference: Tokens, n: int) -> float:
    """The F1 of the shared n-grams, from 0 to 1."""
    ours, theirs = ngrams(candidate, n), ngrams(reference, n)
    matches = sum(min(ours[gram], theirs[gram]) for gram in ours.keys() & theirs.keys())
    return f1(matches, ours.total(), theirs.total())


def rouge_l(candidate: Sequence[Tokens], reference: Sequence[Tokens]) -> float:
    """Summary-level ROUGE-L (Lsum) between two lists of sentences, from 0 to 1."""
    matched: Counter[str] = Counter()
    for sentence in reference:
        places: dict[str, int] = {}
        for place, token in enumerate(sentence):
            places[token] = places.get(token, 0) | 1 << place
        union = {at for other in candidate for at in _subsequence(sentence, places, other)}
        matched.update(sentence[at] for at in union)
    available = Counter(token for sentence in candidate for token in sentence)
    return f1((matched & available).total(), available.total(), sum(map(len, reference)))


def _subsequence(reference: Tokens, places: dict[str, int], candidate: Tokens) -> Iterator[int]:
    """The places in `reference` of a longest common subsequence, by Hyyrö's bit vectors.

    A column of the usual table is one integer, with a bit clear where the column steps up.
    """
    full = (1 << len(reference)) - 1
    columns = [full]
    for token in candidate:
        matches = columns[-1] & places.get(token, 0)
        columns.append((columns[-1] + matches | columns[-1] - matches) & full)
    row, column = len(reference), len(candidate)
    while row and column:
        if reference[row - 1] == candidate[column - 1]:
            row, column = row - 1, column - 1
            yield row
        elif columns[column] >> row - 1 & 1:
            row -= 1
        else:
            column -= 1


def greedy_oracle(sentences: Sequence[str], summary: str, limit: int = 3) -> list[int]:
    """The places, in order, of the sentences that together come closest to `summary`.

    As in BertSum, each round adds the one that most raises ROUGE-1 plus ROUGE-2 over sets of
    unstemmed n-grams, until none does.
    """

    def gram_sets(text: str) -> list[set[tuple[str, ...]]]:
        words = tokens(text)
        return [set(ngrams(words, n)) for n in (1, 2)]

    wanted = gram_sets(summary)
    unused = dict(enumerate(map(gram_sets, sentences)))
    covered = gram_sets("")

    def score_with(place: int) -> float:
        total = 0.0
        for own, have, goal, hits in zip(unused[place], covered, wanted, found, strict=True):
            new = own - have
            total += f1(hits + len(new & goal), len(have) + len(new), len(goal))
        return total

    chosen: list[int] = []
    reached = 0.0
    while unused and len(chosen) < limit:
        found = [len(have & goal) for have, goal in zip(covered, wanted, strict=True)]
        best = max(unused, key=score_with)
        if (gained := score_with(best)) <= reached:
            break
        reached = gained
        covered = [have | own for have, own in zip(covered, unused.pop(best), strict=True)]
        chosen.append(best)
    return sorted(chosen)
