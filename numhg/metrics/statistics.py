"""Intervals and paired tests, from per-row scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest, bootstrap, permutation_test

Floats = NDArray[np.float64]
Counts = Sequence[tuple[int, int]]
"""For each row, how many of its items pass, and how many it has."""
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
    """A paired difference between two systems, with its p-value."""

    p_value: float


def estimate(scores: Sequence[float], seed: int = 0) -> Estimate:
    """Return the mean, with a percentile bootstrap interval."""
    values = 100 * np.array(scores, float)
    return _bootstrapped([values], np.mean, seed)


def _bootstrapped(columns: Sequence[Floats], statistic: Callable[..., Any], seed: int) -> Estimate:
    """Resample the rows, which the columns share."""
    low = high = value = float(statistic(*columns, axis=-1))
    if len(columns[0]) > 1:
        low, high = bootstrap(
            columns,
            statistic,
            paired=len(columns) > 1,
            n_resamples=RESAMPLES,
            batch=_AT_ONCE,
            method="percentile",
            rng=seed,
        ).confidence_interval
    return Estimate(value, float(low), float(high), len(columns[0]))


def proportion(right: int, rows: int) -> Estimate:
    """Return a share with Wilson's interval, which is sound even for small groups."""
    low, high = binomtest(right, rows).proportion_ci(method="wilson")
    return Estimate(100 * right / rows, 100 * float(low), 100 * float(high), rows)


def difference(one: Sequence[float], other: Sequence[float], seed: int = 0) -> Difference:
    """Return `one` minus `other`, with a paired bootstrap interval and a sign-flip test."""
    gaps = np.array(one, float) - np.array(other, float)
    mean = estimate(gaps.tolist(), seed)
    return Difference(mean.value, mean.low, mean.high, mean.rows, _p_value(gaps, np.sum, seed))


def _p_value(values: Floats, statistic: Callable[..., Any], seed: int) -> float:
    """Return how often random changes of the values' signs give a statistic as far from zero."""
    if len(values) < 2:
        return 1.0
    test = permutation_test(
        (values,),
        lambda flipped, axis: abs(statistic(flipped, axis=axis)).round(9),
        permutation_type="samples",
        alternative="greater",
        n_resamples=RESAMPLES,
        batch=_AT_ONCE,
        rng=seed,
    )
    return float(test.pvalue)


def ratio(counts: Counts, seed: int = 0) -> Estimate:
    """Return the share of all items that pass. The bootstrap resamples whole rows."""
    return _bootstrapped(list(np.array(counts, float).T), _percentage, seed)


def difference_of_ratios(one: Counts, other: Counts, seed: int = 0) -> Difference:
    """Return `one`'s share minus `other`'s. The test swaps the two systems' rows at random."""
    ours, theirs = np.array(one, float).T, np.array(other, float).T

    def gap(*columns: Floats, axis: int) -> Floats:
        return _percentage(*columns[:2], axis=axis) - _percentage(*columns[2:], axis=axis)

    def gap_after_swaps(signs: Floats, axis: int) -> Floats:
        pairs = [*zip(ours, theirs, strict=True), *zip(theirs, ours, strict=True)]
        return gap(*(np.where(signs > 0, kept, swapped) for kept, swapped in pairs), axis=axis)

    mean = _bootstrapped([*ours, *theirs], gap, seed)
    p_value = _p_value(np.ones(len(one)), gap_after_swaps, seed)
    return Difference(mean.value, mean.low, mean.high, mean.rows, p_value)


def _percentage(*counts: Floats, axis: int) -> Floats:
    """Return the percentage of items that pass, which is 100 for a sample that has none."""
    passed, items = (column.sum(axis) for column in counts)
    return np.asarray(100 - 100 * (items - passed) / np.maximum(items, 1))


def difference_of_shares(one: Sequence[bool], other: Sequence[bool]) -> Difference:
    """Compare paired outcomes in a small group: Bonett and Price's interval, and McNemar's test."""
    rows, pairs = len(one), list(zip(one, other, strict=True))
    won, lost = pairs.count((True, False)), pairs.count((False, True))
    middle, discordant = (won - lost) / (rows + 2), (won + lost + 2) / (rows + 2)
    reach = 1.96 * ((discordant - middle**2) / (rows + 2)) ** 0.5
    low, high = 100 * max(-1, middle - reach), 100 * min(1, middle + reach)
    p_value = float(binomtest(won, won + lost).pvalue) if won + lost else 1.0
    return Difference(100 * (won - lost) / rows, low, high, rows, p_value)
