"""Gradient-boosted trees as a scorer, and their files."""

import gzip
import json
import zlib
from array import array
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from calc.derivation import Derivation
from calc.errors import ModelError
from mhnhg.t5.folder import ModelFolder
from numhg.ranking.features import Table, features
from numhg.ranking.scorer import Question, Scores

if TYPE_CHECKING:
    from lightgbm import Booster

TREES = "trees.txt.gz"
CATEGORIES = "categories.json"
# Folders of format version 1 have no such file. They all learned these codes, so never edit it.
_VERSION_1_CATEGORIES = Path(__file__).with_name("categories-version-1.json")
_UNSEEN = -1  # LightGBM takes it for a missing value.

Codes = Mapping[str, Mapping[str, int]]
"""For each feature whose values are names, each name's number."""


def matrix(table: Table, code: Callable[[str, str], int]) -> NDArray[np.float32]:
    """[candidates, features]. `code` gives the number for a feature's category."""
    cells = array("f")  # It takes a mixed list several times faster than numpy does.
    for name, column in table.items():
        cells.fromlist([code(name, c) for c in column] if isinstance(column[0], str) else column)
    return np.frombuffer(cells, np.float32).reshape(len(table), -1).T


class Trees:
    def __init__(self, booster: "Booster", codes: Codes) -> None:
        self._booster, self._codes, self._names = booster, codes, booster.feature_name()

    def score(self, question: Question, candidates: Sequence[Derivation]) -> Scores:
        """Each candidate's log odds against "none of these"."""
        return self.log_odds(features(question.article, question.slot, candidates))

    def log_odds(self, table: Table) -> Scores:
        try:
            own = {name: table[name] for name in self._names}
            rows = matrix(own, lambda name, category: self._codes[name].get(category, _UNSEEN))
        except KeyError as error:
            raise ModelError(f"the trees do not fit this numhg's feature {error}") from None
        return np.asarray(self._booster.predict(rows, raw_score=True, num_threads=1))

    def categories(self, names: Sequence[str]) -> set[str]:
        """Every value of these features that training met."""
        return {category for name in names for category in self._codes.get(name, ())}

    @classmethod
    def load(cls, folder: ModelFolder) -> "Trees":
        from lightgbm.basic import Booster, LightGBMError

        is_first = folder.manifest and folder.manifest.format_version == 1
        codes = _VERSION_1_CATEGORIES if is_first else folder.path / CATEGORIES
        try:
            text = gzip.decompress((folder.path / TREES).read_bytes()).decode()
            return cls(Booster(model_str=text), json.loads(codes.read_bytes()))
        except (OSError, EOFError, ValueError, zlib.error, LightGBMError) as error:
            message = f"the {folder.task} {folder.name} cannot be loaded: {error}"
            raise ModelError(message) from error

    def save(self, folder: Path) -> None:
        text = self._booster.model_to_string()
        (folder / TREES).write_bytes(gzip.compress(text.encode(), mtime=0))
        (folder / CATEGORIES).write_text(json.dumps(self._codes, indent=2) + "\n", encoding="utf-8")
