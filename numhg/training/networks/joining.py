"""Fitting the weights that join the reader's opinion with the calculator's."""

import logging
import random
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_expit, logit
from tqdm import tqdm

from calc.intake import take_article
from calc.text.spacing import spaced
from mhnhg.training.examples import LabelledHeadline
from numhg.options import VerifyOptions
from numhg.ranking.ranker import Ranker
from numhg.reader.reader import Reader
from numhg.verification.checker import Checker
from numhg.verification.joining import PRIOR, Terms, terms
from numhg.verification.statements import statement_of

log = logging.getLogger(__name__)

Case = tuple[Terms, bool]  # A headline's terms, and whether it is true.
_ROWS = 2000
# The share of true headlines that the default threshold may flag, with numerals and with none.
_FALSE_ALARMS = {"numerals": 0.015, "no_numerals": 0.01}
_ENOUGH = 100  # True headlines, to place a threshold by.


def joining_cases(
    reader: Reader, ranker: Ranker, examples: Sequence[LabelledHeadline]
) -> Iterator[Case]:
    """What the calculator contradicts is left out, since the reader is not asked about it."""
    sample = random.Random(0).sample(examples, min(_ROWS, len(examples)))
    for example in tqdm(sample, desc="Reading held-out pairs", disable=None):
        article, _ = take_article(example.article, example.date or None)
        text = spaced(example.headline).text
        findings = Checker(article, ranker).findings(text)
        if all(finding.verdict != "unsupported" for finding in findings):
            log_odds = reader.read(statement_of(article, text, findings))
            yield terms(log_odds, findings), example.is_true


def fit_joining(cases: Sequence[Case]) -> dict[str, float]:
    """A logistic model. How many pairs are false is the script's choice and no fact about news, so
    its intercepts are then set by the false alarms that they give."""
    names, prior = list(PRIOR), np.array(list(PRIOR.values()))
    table = np.array([[case.get(name, 0.0) for name in names] for case, _ in cases])
    table, is_true = table.reshape(-1, len(names)), np.array([label for _, label in cases], bool)

    def loss(weights: NDArray[np.float64]) -> float:
        surprise = -log_expit(np.where(is_true, 1, -1) * (table @ weights)).sum()
        return float(surprise + np.sum((weights - prior) ** 2))

    weights, bar = minimize(loss, prior).x, logit(VerifyOptions.threshold)
    for name, share in _FALSE_ALARMS.items():
        at = names.index(name)
        group = table[:, at] == 1
        if (group & is_true).sum() < _ENOUGH:
            continue
        weights[at] += bar - np.quantile(table[group & is_true] @ weights, share)
        caught = (table[group & ~is_true] @ weights < bar).sum()
        log.info(
            "With %s, %d of %d false pairs are flagged.", name, caught, (group & ~is_true).sum()
        )
    return dict(zip(names, weights.round(4).tolist(), strict=True))
