"""The two linear models that choose a headline: first its figure, and then its wording.

Each function here returns a model's features by name. A planner's folder holds their weights.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from calc.article import Article
from calc.text.terms import stem
from mhnhg.search.requests import Node
from numhg.headlines.candidates.candidate import Figures
from numhg.headlines.settings import SETTINGS
from numhg.ranking.ranker import Option

Floats = NDArray[np.float64]
Features = dict[str, Floats]
"""Each feature's value for every item that is scored."""

# These keep a logarithm finite for a figure that no plan, or no hypothesis, has.
_PLAN_SMOOTHING, _SHARE_SMOOTHING = 0.002, 0.03
_WORD = re.compile(r"[^\W_]+")


class Weights(NamedTuple):
    """The weights of the figure model and of the wording model, by feature."""

    figure: Mapping[str, float]
    wording: Mapping[str, float]


PRIOR = Weights(
    figure={"plan": 0.4, "amount_share": 0.5, "wording": 0.05},
    wording={"likelihood": 1.0, "consensus": 15.0, "words": -0.4},
)
"""Training starts from these weights, and stays near them when it has few rows."""


def weighted_sum(features: Mapping[str, Floats], weights: Mapping[str, float]) -> Floats:
    """Return each item's score. A feature that has no weight counts for nothing."""
    return np.column_stack(list(features.values())) @ [weights.get(name, 0) for name in features]


def wording_features(
    texts: Sequence[str],
    log_probabilities: Sequence[float],
    nodes: Sequence[Node],
    article: Article,
) -> Features:
    """Describe each text's wording.

    `consensus` is the utility of minimum Bayes risk (MBR) decoding: the text's expected word
    overlap with the weighted hypotheses in `nodes`. Overlap with a person's draft also raises
    `likelihood`, so that a draft steers the wording under any fitted weights.
    """
    words, node_words = list(map(_stems, texts)), [_stems(node.text) for node in nodes]
    overlaps = np.array([[_f1(ours, theirs) for theirs in node_words] for ours in words])
    weights = np.array([node.weight for node in nodes])
    draft_bonus = SETTINGS.draft_nats * overlaps @ (weights * [node.is_draft for node in nodes])
    whole, lead = _stems(article.text), _stems(article.text[: article.sentences[0][1]])
    return {
        "likelihood": np.array(log_probabilities) + draft_bonus,
        "consensus": overlaps @ weights / weights.sum(),
        "words": np.array([len(text.split()) for text in texts], float),
        "in_article": np.array([len(ours & whole) / max(1, len(ours)) for ours in words]),
        "in_lead": np.array([len(ours & lead) / max(1, len(ours)) for ours in words]),
    }


def figure_features(
    best_wording: Mapping[Figures, float],
    plans: Sequence[Option],
    shares: Mapping[Figures, float],
) -> Features:
    """Describe each choice of figures, given the score of its best wording.

    `shares` is the hypotheses' share of the weight for each choice. The `amount_` features pool
    the roundings of one amount, such as 80.1 and 80, because the hypotheses tell which amount is
    meant much better than they tell how an editor would round it.
    """
    rows = [
        _figure_row(figures, plans, shares) | {"wording": score}
        for figures, score in best_wording.items()
    ]
    return {name: np.array([row[name] for row in rows], float) for name in rows[0]}


def _figure_row(
    figures: Figures, plans: Sequence[Option], shares: Mapping[Figures, float]
) -> dict[str, float]:
    plan = next((plan for plan in plans if plan.text in figures), None)
    if figures:
        roundings = {figure: _roundings(figure, plans) for figure in figures}
        probability = plan.probability if plan else 0.0
        amount_probability = sum(roundings[plan.text].values()) if plan else 0.0
        amount_share = sum(
            share
            for held, share in shares.items()
            if all(spellings.keys() & held for spellings in roundings.values())
        )
    else:
        # Trees that learned only from headlines with a number must not force one on the rest.
        planned = [plan.probability for plan in plans]
        probability = amount_probability = max([1 - sum(planned), *planned])
        amount_share = shares.get((), 0.0)
    return {
        "plan": np.log(probability + _PLAN_SMOOTHING),
        "amount_plan": np.log(amount_probability + _PLAN_SMOOTHING),
        "amount_share": np.log(amount_share + _SHARE_SMOOTHING),
        "rounded": bool(plan and plan.derivation.rounding != "exact"),
        "computed": bool(plan and not plan.derivation.is_stated),
        "no_figure": not figures,
        "several_figures": len(figures) > 1,
    }


def _roundings(figure: str, plans: Sequence[Option]) -> dict[str, float]:
    """Return the planner's probability for each spelling of the figure's amount."""
    amount = next((plan.derivation.quantity for plan in plans if plan.text == figure), None)
    return {figure: 0.0} | {p.text: p.probability for p in plans if p.derivation.quantity == amount}


@lru_cache(maxsize=1024)
def _stems(text: str) -> set[str]:
    return {stem(word) for word in _WORD.findall(text.lower())}


def _f1(ours: set[str], theirs: set[str]) -> float:
    return 2 * len(ours & theirs) / max(1, len(ours) + len(theirs))
