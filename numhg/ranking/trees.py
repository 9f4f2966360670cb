"""Gradient-boosted trees as a scorer, and their files."""

import gzip
import json
import zlib
from array import array
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from calc.errors import ModelError
from mhnhg.folders.folder import CATEGORIES, TREES, ModelFolder
from numhg.models import ModelStore
from numhg.ranking.features.slot_fit import features
from numhg.ranking.features.tables import Table
from numhg.ranking.forest import Forest
from numhg.ranking.scorer import Scores, ScoringRequest

_UNSEEN = -1  # An unseen category is treated as a missing value.

Codes = Mapping[str, Mapping[str, int]]
"""For each feature whose values are names, each name's number."""


def matrix(table: Table, code: Callable[[str, str], int]) -> NDArray[np.float32]:
    """Convert a table to [candidates, features]. `code` gives a category's number."""
    cells = array("f")  # It takes a mixed list several times faster than numpy does.
    for name, column in table.items():
        cells.fromlist([code(name, c) for c in column] if isinstance(column[0], str) else column)
    return np.frombuffer(cells, np.float32).reshape(len(table), -1).T


class Trees:
    """A forest, with the numbers of its categories."""

    def __init__(self, forest: Forest, codes: Codes) -> None:
        self._forest, self._codes = forest, codes

    def score(self, asked: Sequence[ScoringRequest]) -> list[Scores]:
        """Return each candidate's log odds against "none of these"."""
        return [self.log_odds(features(q.article, q.slot, candidates)) for q, candidates in asked]

    def log_odds(self, table: Table) -> Scores:
        """Score a table of features."""
        try:
            needed = {name: table[name] for name in self._forest.features}
            rows = matrix(needed, lambda name, category: self._codes[name].get(category, _UNSEEN))
        except KeyError as error:
            raise ModelError(f"the trees do not fit this numhg's feature {error}") from None
        return self._forest.predict(rows)

    def categories(self, names: Sequence[str]) -> set[str]:
        """Return every value of these features that training saw."""
        return {category for name in names for category in self._codes.get(name, ())}

    @classmethod
    def load(cls, folder: ModelFolder, store: ModelStore | None = None) -> "Trees":
        """Open a folder's trees, once for each store."""
        return (store or ModelStore()).once(folder.trees_path.resolve(), lambda: cls._read(folder))

    @classmethod
    def _read(cls, folder: ModelFolder) -> "Trees":
        try:
            text = gzip.decompress(folder.read(TREES)).decode()
            return cls(Forest(text), json.loads(folder.read(CATEGORIES)))
        except (OSError, EOFError, ValueError, LookupError, zlib.error) as error:
            message = f"the {folder.task} {folder.name} cannot be loaded: {error}"
            raise ModelError(message) from error

    def save(self, folder: Path) -> None:
        """Write the trees' files."""
        (folder / TREES).write_bytes(gzip.compress(self._forest.text.encode(), mtime=0))
        (folder / CATEGORIES).write_text(json.dumps(self._codes, indent=2) + "\n", encoding="utf-8")
