"""PEGASUS's gap sentences: a text's main sentences are masked, and become its summary."""

import heapq
import random
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Literal

from vidgist.stages.core.overlap import tokens

Strategy = Literal["random", "lead", "ind-orig", "ind-uniq", "seq-orig", "seq-uniq"]

_MASKED_WORDS = 0.15


def mask_gaps(
    sentences: Sequence[str],
    rng: random.Random,
    *,
    mask: str,
    strategy: Strategy = "ind-orig",
    ratio: float = 0.3,
    visible: float = 0.0,
    word_mask: str | None = None,
) -> tuple[list[str], list[str]]:
    """The source, with `mask` for each gap, and the target. A lone sentence has no target.

    `visible` is the chance that a gap stays in the source, which teaches copying. With
    `word_mask`, words of the other sentences are masked as BERT does it.
    """
    gaps = select_gaps(sentences, rng, strategy=strategy, ratio=ratio)
    hidden = {index for index in gaps if rng.random() >= visible}
    source = list(sentences)
    if word_mask is not None:
        source = _mask_words(source, set(gaps), word_mask, rng)
    return (
        [mask if index in hidden else sentence for index, sentence in enumerate(source)],
        [sentences[index] for index in gaps],
    )


def select_gaps(
    sentences: Sequence[str],
    rng: random.Random,
    *,
    strategy: Strategy = "ind-orig",
    ratio: float = 0.3,
) -> list[int]:
    """The indices of the gaps, in order. Of sentences that score the same, the first is taken."""
    count = gap_count(len(sentences), ratio)
    match strategy:
        case "random":
            chosen = rng.sample(range(len(sentences)), count)
        case "lead":
            chosen = list(range(count))
        case "ind-orig" | "ind-uniq":
            split = _Split(sentences, unique=strategy == "ind-uniq")
            chosen = heapq.nlargest(count, range(len(sentences)), key=split.gain)
        case "seq-orig" | "seq-uniq":
            chosen = _grow(_Split(sentences, unique=strategy == "seq-uniq"), count)
        case _:
            raise ValueError(f"Unknown strategy {strategy!r}.")
    return sorted(chosen)


def gap_count(sentences: int, ratio: float) -> int:
    """At least one, but never all."""
    if not 0 < ratio < 1:
        raise ValueError("The ratio of gaps must lie between 0 and 1.")
    wanted = int(round(ratio * sentences, 9))  # 0.29 * 100 is 28.999...
    return max(0, min(max(1, wanted), sentences - 1))


class _Split:
    """A text parted into chosen sentences and the rest.

    ROUGE-1 F between the two is 2m / N for m shared words of N, and as sets it is 2m / (V + m)
    for V distinct words. Both rise with m alone, so the rest never has to be counted again.
    """

    def __init__(self, sentences: Sequence[str], *, unique: bool) -> None:
        self.bags = [Counter(tokens(sentence)) for sentence in sentences]
        self._total: Counter[str] = Counter()
        for bag in self.bags:
            self._total.update(bag)
        self._chosen: Counter[str] = Counter()
        self._cap = 1 if unique else self._total.total()

    def gain(self, index: int) -> int:
        """How many more words the two parts would share with this sentence chosen."""
        gain = 0
        for word, count in self.bags[index].items():
            chosen = self._chosen[word]
            rest = self._total[word] - chosen
            gain += min(chosen + count, rest - count, self._cap) - min(chosen, rest, self._cap)
        return gain

    def choose(self, index: int) -> None:
        self._chosen.update(self.bags[index])


def _grow(split: _Split, count: int) -> list[int]:
    """The greedy choice. A gain never rises, so only the best of the old gains is updated."""
    queue = [(-split.gain(index), index) for index in range(len(split.bags))]
    heapq.heapify(queue)
    chosen: list[int] = []
    while len(chosen) < count:
        loss, index = queue[0]
        if (current := -split.gain(index)) == loss:
            heapq.heappop(queue)
            split.choose(index)
            chosen.append(index)
        else:
            heapq.heapreplace(queue, (current, index))
    return chosen


def _mask_words(
    sentences: Sequence[str], spared: Collection[int], mask: str, rng: random.Random
) -> list[str]:
    """Of the words drawn, 80% become the mask, 10% another word of the text, and 10% stay."""
    # A word of a gap must not come back as a replacement.
    others = [w for index, s in enumerate(sentences) if index not in spared for w in s.split()]

    def noisy(word: str) -> str:
        draw = rng.random() / _MASKED_WORDS
        return mask if draw < 0.8 else rng.choice(others) if draw < 0.9 else word

    return [
        sentence if index in spared else " ".join(map(noisy, sentence.split()))
        for index, sentence in enumerate(sentences)
    ]
