"""The one seam of ranking: score these candidates for this slot."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from calc.article import Article
from calc.derivations.derivation import Derivation
from numhg.ranking.slot import Slot

Scores = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Question:
    """Which of an article's derivations belongs in a slot?"""

    article: Article
    slot: Slot
    listed: Sequence[Derivation]


Asked = tuple[Question, Sequence[Derivation]]
"""A question, and its candidates."""


class Scorer(Protocol):
    def score(self, asked: Sequence[Asked]) -> list[Scores]:
        """One score for each candidate, on a log scale. The higher is the likelier."""
