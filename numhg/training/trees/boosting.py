"""Learning trees that choose among an article's derivations."""

from collections.abc import Sequence

import lightgbm
import numpy as np
from numpy.typing import NDArray

from calc.errors import InputError
from numhg.ranking.features.tables import Table
from numhg.ranking.forest import Forest
from numhg.ranking.trees import Trees, matrix

_TREE_SETTINGS = {
    "num_leaves": 31,  # A `Forest` takes up to 32.
    "min_data_in_leaf": 30,
    "min_sum_hessian_in_leaf": 1,
    "lambda_l2": 10,
    "max_delta_step": 2,
    "extra_trees": True,
    "cat_smooth": 20,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "feature_pre_filter": False,
    "verbose": -1,
}

Floats = NDArray[np.float64]


class TreeLearner:
    """Collects each row's derivations as features, and fits trees to them."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self._names: list[str] = []
        self._codes: dict[str, dict[str, int]] = {}
        self._tables: list[NDArray[np.float32]] = []
        self._right: list[bool] = []

    def add(self, table: Table, right: Sequence[bool]) -> None:
        """Add one row's derivations, and which of them give its answer. Perhaps none does."""
        self._names = list(table)
        self._tables.append(matrix(table, self._code))
        self._right += right

    def _code(self, feature: str, category: str) -> int:
        codes = self._codes.setdefault(feature, {})
        return codes.setdefault(category, len(codes))

    def fit(self, rounds: int, **settings: float) -> Trees:
        """Maximise the right answer's probability, summed over the derivations that give it."""
        if not any(self._right):
            raise InputError(
                "no row's answer can be derived from its article: there is nothing to learn"
            )
        right, sizes = np.array(self._right), np.array([len(table) for table in self._tables])
        starts = np.cumsum(sizes) - sizes

        def total(values: Floats) -> Floats:
            return np.repeat(np.add.reduceat(values, starts), sizes)

        def objective(scores: Floats, _: object) -> tuple[Floats, Floats]:
            weights = np.exp(scores)
            predicted = weights / (1 + total(weights))
            target = weights * right / np.maximum(total(weights * right), 1e-300)
            return predicted - target, np.maximum(predicted * (1 - predicted), 1e-6)

        table, categorical = np.vstack(self._tables), list(self._codes)
        data = lightgbm.Dataset(
            table, right, feature_name=self._names, categorical_feature=categorical
        )
        chosen = _TREE_SETTINGS | settings | {"objective": objective, "seed": self.seed}
        return Trees(Forest(lightgbm.train(chosen, data, rounds).model_to_string()), self._codes)
