"""Evaluating LightGBM's trees in NumPy, by the QuickScorer method (Lucchese et al., 2015).

LightGBM itself is not imported, because its OpenMP runtime and torch's crash together on macOS.

No tree is walked. Each split rules out the leaves on one side, so a feature's value leaves a set of
leaves open in every tree, and all the features together leave exactly one.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_MAX_LEAVES = 32
_ALL = 2**_MAX_LEAVES - 1
_ROWS_AT_ONCE = 256
# The bits of a split's decision_type.
_CATEGORICAL, _MISSING_GOES_LEFT, _KNOWS_MISSING = 1, 2, 8

Fields = dict[str, str]


class _Split(NamedTuple):
    tree: int
    kind: int
    threshold: float
    categories: int
    """A bit set of the categories that go left."""
    left: int
    """A bit set of the leaves on the left."""
    right: int


class Forest:
    """An ensemble of trees, prepared for fast evaluation."""

    def __init__(self, text: str) -> None:
        """Parse LightGBM's model text. Other text raises a ValueError or a LookupError."""
        body, _ = text.split("\nend of trees", 1)
        head, *trees = map(_fields, body.split("\nTree="))
        self.text, self.features = text, head["feature_names"].split()
        self._values = np.zeros((len(trees), _MAX_LEAVES))
        self._every = np.zeros(len(trees), np.uint32)
        splits: defaultdict[int, list[_Split]] = defaultdict(list)
        for at, tree in enumerate(trees):
            values = list(map(float, tree["leaf_value"].split()))
            self._values[at, : len(values)], self._every[at] = values, 2 ** len(values) - 1
            for feature, split in _splits(tree, at):
                splits[feature].append(split)
        self._tables = {
            feature: _table(on_feature, len(trees)) for feature, on_feature in splits.items()
        }

    def predict(self, rows: NDArray[np.float32]) -> NDArray[np.float64]:
        """Return the raw score of each row of [rows, features]."""
        parts = range(0, len(rows), _ROWS_AT_ONCE)
        return np.concatenate([self._predict(rows[at : at + _ROWS_AT_ONCE]) for at in parts])

    def _predict(self, rows: NDArray[np.float32]) -> NDArray[np.float64]:
        columns = rows.T.astype(np.float64, order="C")
        varies = (columns != columns[:, :1]).any(1).tolist()
        shared, by_row = self._every.copy(), np.tile(self._every, (len(rows), 1))
        for feature, (edges, leaves) in self._tables.items():
            if varies[feature]:
                by_row &= leaves.take(edges.searchsorted(columns[feature]), 0)
            else:
                shared &= leaves[edges.searchsorted(columns[feature, 0])]
        leaf = np.bitwise_count((by_row & shared) - 1)
        return np.asarray(self._values[np.arange(len(self._values)), leaf].sum(1))


def _fields(block: str) -> Fields:
    return dict(line.split("=", 1) for line in block.splitlines() if "=" in line)


def _splits(tree: Fields, at: int) -> Iterator[tuple[int, _Split]]:
    """Yield a tree's splits with their features. LightGBM stores a leaf's index inverted."""
    features, kinds, lefts, rights, starts, words = (
        list(map(int, tree.get(name, "").split()))
        for name in (
            "split_feature decision_type left_child right_child cat_boundaries cat_threshold"
        ).split()
    )
    thresholds = list(map(float, tree["threshold"].split()))
    beneath = {~leaf: 1 << leaf for leaf in range(_MAX_LEAVES)}
    for node in reversed(range(len(features))):
        left, right, categories = beneath[lefts[node]], beneath[rights[node]], 0
        beneath[node] = left | right
        if kinds[node] & _CATEGORICAL:
            bitset = words[starts[int(thresholds[node])] : starts[int(thresholds[node]) + 1]]
            categories = sum(word << 32 * place for place, word in enumerate(bitset))
        yield features[node], _Split(at, kinds[node], thresholds[node], categories, left, right)


def _table(splits: Sequence[_Split], trees: int) -> tuple[NDArray[np.float64], NDArray[np.uint32]]:
    """Return one feature's bins by their upper edges, and each bin's open leaves, [bins, trees].

    The last bin is for missing values, which sort after infinity.
    """
    tree, kind, threshold, categories, left, right = zip(*splits, strict=True)
    if kind[0] & _CATEGORICAL:
        count = max(categories).bit_length()
        edges = np.array([*range(-1, count), np.inf])
        packed = b"".join((bits << 1).to_bytes(count // 8 + 2, "little") for bits in categories)
        bits = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little")
        goes_left = bits.reshape(len(splits), -1)[:, : len(edges) + 1].T > 0
    else:
        edges, kinds = np.unique([*threshold, np.inf]), np.array(kind)
        missing = np.where(
            kinds & _KNOWS_MISSING, kinds & _MISSING_GOES_LEFT, np.less_equal(0, threshold)
        )
        goes_left = np.vstack([edges[:, None] <= threshold, missing > 0])
    closed = np.where(goes_left, np.array(right, np.uint32), np.array(left, np.uint32))
    leaves = np.full((len(closed), trees), _ALL, np.uint32)
    owners, starts = np.unique(tree, return_index=True)
    leaves[:, owners] = ~np.bitwise_or.reduceat(closed, starts, axis=1)
    return edges, leaves
