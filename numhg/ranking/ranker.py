"""The learned ranker: gradient-boosted trees that give each derivation a probability."""

import gzip
import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from calc.article import Article
from calc.derivation import Derivation
from calc.errors import ModelError
from mhnhg.t5.folder import ModelFolder
from numhg.ranking.features import FEATURES, features
from numhg.ranking.slot import Slot

TREES = "trees.txt.gz"


@dataclass(frozen=True)
class Option:
    """One spelling of a number for a blank, with every derivation that gives it."""

    text: str
    probability: float
    shares: tuple[tuple[Derivation, float], ...]
    """Each derivation's part of the probability, the largest first. They sum to 1."""

    @property
    def derivation(self) -> Derivation:
        return self.shares[0][0]

    def probability_of(self, wanted: Callable[[Derivation], bool]) -> float:
        return self.probability * sum(share for d, share in self.shares if wanted(d))


class Ranker:
    def __init__(
        self,
        booster: Any,
        blend_weights: Mapping[str, float],
        joint_weights: Mapping[str, float] | None = None,
    ) -> None:
        """`joint_weights` are for when a formula model takes part too."""
        self.booster, self.blend_weights = booster, blend_weights
        self.joint_weights = joint_weights or {}
        self._columns = [FEATURES.index(name) for name in booster.feature_name()]

    @classmethod
    def load(cls, folder: ModelFolder) -> "Ranker":
        import lightgbm

        try:
            text = gzip.decompress((folder.path / TREES).read_bytes()).decode()
            settings = folder.settings
            return cls(lightgbm.Booster(model_str=text), settings.blend, settings.joint_blend)
        except (
            OSError,
            KeyError,
            EOFError,
            ValueError,
            zlib.error,
            lightgbm.basic.LightGBMError,
        ) as error:
            raise ModelError(f"the ranker {folder.name} cannot be loaded: {error}") from error

    def save(self, folder: Path) -> None:
        text = self.booster.model_to_string()
        (folder / TREES).write_bytes(gzip.compress(text.encode(), mtime=0))

    def rank(self, article: Article, slot: Slot, listed: Sequence[Derivation]) -> list[Option]:
        """The likeliest first. What their probabilities lack of 1 is for "none of these"."""
        if not listed:
            return []
        table = features(article, slot, listed)[:, self._columns]
        odds = np.exp(self.booster.predict(table, raw_score=True, num_threads=1))
        weights, total = odds.tolist(), 1 + float(odds.sum())  # "None of these" always scores 0.
        grouped: defaultdict[str, list[int]] = defaultdict(list)
        for index in np.argsort(-odds, kind="stable").tolist():
            grouped[listed[index].text].append(index)
        options = []
        for text, members in grouped.items():
            weight = sum(weights[index] for index in members)
            shares = tuple((listed[index], weights[index] / weight) for index in members)
            options.append(Option(text, weight / total, shares))
        return sorted(options, key=lambda option: -option.probability)
