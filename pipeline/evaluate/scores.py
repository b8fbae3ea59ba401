"""ROUGE, BLEU and Content-F1, from 0 to 100, with bootstrap intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics.bleu import BLEU

from vidgist.evaluate.bootstrap import Estimate, Floats, resampled_sums
from vidgist.evaluate.content import content_words
from vidgist.evaluate.sentences import split_sentences
from vidgist.stages.core.errors import InputError
from vidgist.stages.core.overlap import rouge_l, rouge_n, tokens

METRICS = {
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
    "bleu": "BLEU",
    "content_f1": "Content-F1",
}

# The columns of `Scores.counts`. Each adds up over examples.
_EXAMPLES, _ROUGE, _CONTENT_MATCHES, _CONTENT_WORDS, _BLEU = 0, slice(1, 4), 4, 5, slice(6, 16)


@dataclass(frozen=True, eq=False)
class Scores:
    """One system's scores. `scores["rouge1"]` is a corpus value with its 95% interval."""

    counts: Floats
    """A row an example."""

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, metric: str) -> Estimate:
        return Estimate.of(self.values[metric], self._resampled[metric])

    @cached_property
    def values(self) -> dict[str, float]:
        """ROUGE is a mean over examples; BLEU and Content-F1 pool their counts."""
        total = self.counts.sum(0, keepdims=True)
        return {metric: float(value[0]) for metric, value in _metrics(total).items()}

    @cached_property
    def per_example(self) -> dict[str, Floats]:
        return _metrics(self.counts)

    @cached_property
    def _resampled(self) -> dict[str, Floats]:
        return _metrics(resampled_sums(self.counts))

    def minus(self, other: "Scores") -> dict[str, Estimate]:
        """The lead over another system on the same examples, with paired intervals."""
        if len(self) != len(other):
            raise InputError("A paired interval needs both systems' scores on the same examples.")
        return {
            metric: Estimate.of(
                self.values[metric] - other.values[metric],
                self._resampled[metric] - other._resampled[metric],
            )
            for metric in METRICS
        }

    def where(self, chosen: NDArray[np.bool_]) -> "Scores":
        return Scores(self.counts[chosen])


def score(predictions: Sequence[str], references: Sequence[str]) -> Scores:
    if len(predictions) != len(references):
        raise InputError(
            f"There are {len(predictions)} predictions for {len(references)} references."
        )
    if not references:
        raise InputError("There is nothing to score.")
    bleu = BLEU(lowercase=True, force=True, effective_order=True)
    rows = [_count(*pair, bleu) for pair in zip(predictions, references, strict=True)]
    return Scores(np.array(rows, np.float64))


def _count(prediction: str, reference: str, bleu: BLEU) -> list[float]:
    sentences = [
        [tokens(sentence, stem=True) for sentence in split_sentences(text)]
        for text in (prediction, reference)
    ]
    ours, theirs = ([token for sentence in side for token in sentence] for side in sentences)
    said, wanted = content_words(prediction), content_words(reference)
    # sacrebleu would take a hyphen before a line break for a word broken in two.
    grams = bleu.sentence_score(" ".join(prediction.split()), [" ".join(reference.split())])
    return [
        1,
        *(rouge_n(ours, theirs, 1), rouge_n(ours, theirs, 2), rouge_l(*sentences)),
        *((said & wanted).total(), said.total() + wanted.total()),
        *(*grams.counts, *grams.totals, grams.sys_len, grams.ref_len),
    ]


def _metrics(sums: Floats) -> dict[str, Floats]:
    """Each metric for each row of summed counts."""
    rouge = 100 * sums[:, _ROUGE].T / sums[:, _EXAMPLES]
    bleu = [
        BLEU.compute_bleu(row[:4], row[4:8], row[8], row[9], smooth_method="exp").score
        for row in sums[:, _BLEU].astype(int).tolist()
    ]
    content = 200 * sums[:, _CONTENT_MATCHES] / np.maximum(sums[:, _CONTENT_WORDS], 1)
    return dict(zip(METRICS, (*rouge, np.array(bleu), content), strict=True))
