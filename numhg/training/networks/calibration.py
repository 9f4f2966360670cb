"""Calibrating `support`: fitting the weights that combine the reader with the calculator."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_expit
from tqdm import tqdm

from calc.intake import take_article
from calc.text.normalizing import normalize
from mhnhg.training.examples import LabelledHeadline
from numhg.ranking.ranker import Ranker
from numhg.reader.reader import Reader
from numhg.verification.calibration import PRIOR, CalibrationFeatures, features
from numhg.verification.checker import Checker
from numhg.verification.statements import statement_of

Case = tuple[CalibrationFeatures, bool]  # A headline's terms, and whether it is true.
_ROWS = 2000


def calibration_cases(
    reader: Reader, ranker: Ranker, examples: Sequence[LabelledHeadline]
) -> Iterator[Case]:
    """Yield the features and label of held-out headlines, except those that the rules refute."""
    sample = random.Random(0).sample(examples, min(_ROWS, len(examples)))
    for example in tqdm(sample, desc="Reading held-out pairs", disable=None):
        article, _ = take_article(example.article, example.date or None)
        text = normalize(example.headline).text
        findings = Checker(article, ranker).findings(text)
        if all(finding.verdict != "unsupported" for finding in findings):
            log_odds = reader.read(statement_of(article, text, findings))
            yield features(log_odds, findings), example.is_true


def fit_calibration(cases: Sequence[Case]) -> dict[str, float]:
    """Fit a logistic model in which true and false cases weigh the same.

    How many pairs are false is the script's choice, and no fact about news. So the classes are
    balanced, among the headlines that have numerals and among those that have none.
    """
    names, prior = list(PRIOR), np.array(list(PRIOR.values()))
    table = np.array([[case.get(name, 0.0) for name in names] for case, _ in cases])
    table, signs = table.reshape(-1, len(names)), np.array([2 * label - 1 for _, label in cases])
    groups = [("numerals" in case, label) for case, label in cases]
    sizes = Counter(groups)
    shares = [(sizes[has, True] + sizes[has, False]) / 2 / sizes[has, y] for has, y in groups]

    def loss(weights: NDArray[np.float64]) -> float:
        surprise = -log_expit(signs * (table @ weights)) @ shares
        return float(surprise + np.sum((weights - prior) ** 2))

    return dict(zip(names, minimize(loss, prior).x.round(4).tolist(), strict=True))
