"""Intervals and paired tests, from per-row scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import binomtest, bootstrap, permutation_test

RESAMPLES = 2000
_AT_ONCE = 50  # Resamples in memory.


@dataclass(frozen=True)
class Estimate:
    """A mean and its 95% interval, on a 0-100 scale."""

    value: float
    low: float
    high: float
    rows: int


@dataclass(frozen=True)
class Difference(Estimate):
    p_value: float


def estimate(scores: Sequence[float], seed: int = 0) -> Estimate:
    """A percentile bootstrap."""
    values = 100 * np.array(scores, float)
    low = high = mean = float(values.mean())
    if len(values) > 1:
        low, high = bootstrap(
            (values,), np.mean, n_resamples=RESAMPLES, batch=_AT_ONCE, method="percentile", rng=seed
        ).confidence_interval
    return Estimate(mean, float(low), float(high), len(values))


def proportion(right: int, rows: int) -> Estimate:
    """Wilson's interval, which holds for small groups where a bootstrap has no width."""

    low, high = binomtest(right, rows).proportion_ci(method="wilson")
    return Estimate(100 * right / rows, 100 * float(low), 100 * float(high), rows)


def difference(one: Sequence[float], other: Sequence[float], seed: int = 0) -> Difference:
    """`one` less `other`, with a paired bootstrap interval and a two-sided sign-flip test."""
    gaps = np.array(one, float) - np.array(other, float)
    mean, p_value = estimate(gaps.tolist(), seed), 1.0
    if len(gaps) > 1:
        p_value = permutation_test(
            (gaps,),
            lambda flipped, axis: abs(flipped.sum(axis)).round(9),
            permutation_type="samples",
            alternative="greater",
            n_resamples=RESAMPLES,
            batch=_AT_ONCE,
            rng=seed,
        ).pvalue
    return Difference(mean.value, mean.low, mean.high, mean.rows, float(p_value))


def difference_of_shares(one: Sequence[bool], other: Sequence[bool]) -> Difference:
    """Paired, for groups too small to resample: Bonett and Price's interval, McNemar's test."""

    rows, pairs = len(one), list(zip(one, other, strict=True))
    won, lost = pairs.count((True, False)), pairs.count((False, True))
    middle, discordant = (won - lost) / (rows + 2), (won + lost + 2) / (rows + 2)
    reach = 1.96 * ((discordant - middle**2) / (rows + 2)) ** 0.5
    low, high = 100 * max(-1, middle - reach), 100 * min(1, middle + reach)
    p_value = float(binomtest(won, won + lost).pvalue) if won + lost else 1.0
    return Difference(100 * (won - lost) / rows, low, high, rows, p_value)
