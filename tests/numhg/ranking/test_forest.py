import lightgbm
import numpy as np
import pytest

from numhg.model_choice import shipped
from numhg.ranking.forest import Forest
from numhg.ranking.trees import Trees


def test_it_equals_lightgbm_with_missing_values_and_unseen_categories():
    chance = np.random.default_rng(0)
    rows = chance.normal(size=(3000, 5)).round(1).astype(np.float32)
    rows[:, 3], rows[:, 4] = chance.integers(0, 70, 3000), chance.integers(0, 3, 3000)
    rows[::7, 1] = np.nan
    target = (
        rows[:, 0] * rows[:, 2] + np.nan_to_num(rows[:, 1], nan=3) + rows[:, 3] % 3 * rows[:, 4]
    )
    data = lightgbm.Dataset(rows, target, categorical_feature=[3, 4])
    booster = lightgbm.train({"verbose": -1, "min_data_per_group": 5, "num_threads": 1}, data, 30)
    odd = chance.choice([np.nan, -1, 0, 64, 500, np.inf, -np.inf], rows.shape)
    odd[:, 3:] = np.nan_to_num(odd[:, 3:], nan=np.nan, posinf=70, neginf=-2)
    rows = np.where(chance.random(rows.shape) < 0.2, odd, rows).astype(np.float32)
    forest = Forest(booster.model_to_string())
    for part in (rows, rows[:1], rows[:2]):
        assert forest.predict(part) == pytest.approx(booster.predict(part), abs=1e-12)


def test_a_tree_may_be_one_leaf():
    rows = np.zeros((5, 2), np.float32)
    booster = lightgbm.train({"verbose": -1}, lightgbm.Dataset(rows, [3] * 5), 2)
    assert Forest(booster.model_to_string()).predict(rows).tolist() == [3] * 5


@pytest.mark.parametrize("task", ["ranker", "planner"])
def test_the_shipped_trees_equal_lightgbms(task):
    forest = Trees.load(shipped(task, "base"))._forest
    rows = np.random.default_rng(0).choice([-1, 0, 0, 1, 1, 2, 9, 40], (300, len(forest.features)))
    theirs = lightgbm.Booster(model_str=forest.text).predict(rows, raw_score=True, num_threads=1)
    assert forest.predict(rows.astype(np.float32)) == pytest.approx(theirs, abs=1e-12)
