"""What a headline is worth to whatever learns to choose among them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from numhg.metrics.numerals import official_numerals
from numhg.metrics.rouge import rouge

_NUMERAL_WORTH = 0.25  # In ROUGE-L.


def worths(texts: Sequence[str], gold: str) -> NDArray[np.float64]:
    (scores,) = rouge([texts], [gold] * len(texts), "cpu")
    right = np.array([official_numerals(text) == official_numerals(gold) for text in texts])
    return np.array(scores["rougeL"] + _NUMERAL_WORTH * right, float)
