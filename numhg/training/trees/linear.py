"""Fitting a linear model that chooses one of several items, by a softmax over their scores."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import softmax

Floats = NDArray[np.float64]
Case = tuple[Mapping[str, Floats], Sequence[float]]
"""One choice: each feature's value for every item, and every item's label or reward."""


def fit_likelihood(cases: Sequence[Case], prior: Mapping[str, float]) -> dict[str, float]:
    """Fit a conditional logit: maximise the probability of the items whose label is true."""
    solvable = [case for case in cases if any(case[1])]
    return _fit(solvable, prior, lambda expected: np.log(expected + 1e-300))


def fit_expected_reward(cases: Sequence[Case], prior: Mapping[str, float]) -> dict[str, float]:
    """Maximise the expected reward of an item that is drawn by its probability."""
    return _fit(cases, prior, lambda expected: expected)


def _fit(
    cases: Sequence[Case], prior: Mapping[str, float], gain: Callable[[Floats], Floats]
) -> dict[str, float]:
    """Maximise the cases' total `gain`, with an L2 penalty on the distance from `prior`."""
    if not cases:
        return dict(prior)
    names, width = list(cases[0][0]), max(len(labels) for _, labels in cases)
    values, targets = np.zeros((len(cases), width, len(names))), np.zeros((len(cases), width))
    padding = np.full((len(cases), width), -np.inf)
    for row, (features, labels) in enumerate(cases):
        values[row, : len(labels)] = np.column_stack([features[name] for name in names])
        targets[row, : len(labels)], padding[row, : len(labels)] = labels, 0
    start = np.array([prior.get(name, 0.0) for name in names])

    def loss(weights: Floats) -> float:
        expected = (softmax(values @ weights + padding, axis=1) * targets).sum(axis=1)
        return float(np.sum((weights - start) ** 2) - gain(expected).sum())

    return dict(zip(names, minimize(loss, start).x.round(4).tolist(), strict=True))
