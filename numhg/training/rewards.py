"""The reward of a headline, for training models that choose among hypotheses."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mhnhg.folders.manifest import Settings
from mhnhg.text.spelling import unfold
from mhnhg.training.examples import PairWithHypotheses
from numhg.headlines.candidates.house_style import in_style
from numhg.metrics.numerals import official_numerals
from numhg.metrics.rouge import rouge

_NUMERAL_REWARD = 0.25  # In ROUGE-L.


def rewards(texts: Sequence[str], gold: str) -> NDArray[np.float64]:
    """Return each text's ROUGE-L, plus a bonus for having the gold headline's numerals."""
    (scores,) = rouge([texts], [gold] * len(texts), "cpu")
    right = np.array([official_numerals(text) == official_numerals(gold) for text in texts])
    return np.array(scores["rougeL"] + _NUMERAL_REWARD * right, float)


def rewards_as_printed(
    hypotheses: Sequence[str], example: PairWithHypotheses, settings: Settings
) -> list[float]:
    """Return the hypotheses' rewards against the example's target, all in the house style."""
    raw = (example.target, *hypotheses)
    gold, *texts = (in_style(unfold(text, example.article), settings) for text in raw)
    return list(map(float, rewards(texts, gold)))
