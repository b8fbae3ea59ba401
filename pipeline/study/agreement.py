"""Krippendorff's alpha: 1 when raters always agree, and 0 when they agree only by chance."""

import numpy as np

from vidgist.evaluate.bootstrap import Estimate, Floats, resampled_sums


def alpha(answers: Floats) -> Estimate | None:
    """The ordinal alpha of a row a rater and a column an item, with NaN where there is no answer.

    With two possible answers this equals the nominal alpha. The interval resamples items. There
    is none unless some item was answered twice and the answers vary.
    """
    values = np.unique(answers[~np.isnan(answers)])
    counts = (answers[:, :, None] == values).sum(0).astype(np.float64)
    counts = counts[counts.sum(1) > 1]
    if np.count_nonzero(counts.sum(0)) < 2:
        return None
    # An answer paired with itself is at no distance, so those pairs need not be taken out.
    pairs = counts[:, :, None] * counts[:, None, :] / (counts.sum(1) - 1)[:, None, None]
    rows = np.hstack([counts, pairs.reshape(len(counts), -1)])
    whole = _alphas(rows.sum(0, keepdims=True), len(values))
    return Estimate.of(whole[0], _alphas(resampled_sums(rows), len(values)))


def _alphas(sums: Floats, size: int) -> Floats:
    """One for each row of summed counts and pairs in which the answers vary."""
    sums = sums[np.count_nonzero(sums[:, :size], axis=1) > 1]
    totals, pairs = sums[:, :size], sums[:, size:].reshape(-1, size, size)
    ranks = totals.cumsum(1) - totals / 2
    distances = (ranks[:, :, None] - ranks[:, None, :]) ** 2
    expected = np.einsum("ni,nj,nij->n", totals, totals, distances) / (totals.sum(1) - 1)
    return np.asarray(1 - (pairs * distances).sum((1, 2)) / expected)
