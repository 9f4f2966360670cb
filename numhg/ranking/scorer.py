"""The interface that every scorer of the ranker has."""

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
    """A blank, with the article's derivations that might fill it."""

    article: Article
    slot: Slot
    listed: Sequence[Derivation]


ScoringRequest = tuple[Question, Sequence[Derivation]]
"""A question, and its candidates."""


class Scorer(Protocol):
    """Anything that scores candidates for a blank."""

    def score(self, asked: Sequence[ScoringRequest]) -> list[Scores]:
        """Return a score for each candidate, on a log scale. Higher is likelier."""
