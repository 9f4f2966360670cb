"""Training the ranker's trees, and the weights that blend them with T5's likelihood."""

import logging
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import lightgbm
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logsumexp
from tqdm import tqdm

from calc.article import Article
from calc.errors import InputError
from calc.listing import derivations
from numhg.models import Model
from numhg.ranking.blend import TERMS, contenders_with, shortlist, terms
from numhg.ranking.features import CATEGORICAL, FEATURES, features
from numhg.ranking.proposals import proposals
from numhg.ranking.ranker import Ranker
from numhg.ranking.slot import Slot

log = logging.getLogger(__name__)

_ROUNDS = 600
_TREE_SETTINGS = {
    "learning_rate": 0.1,
    "num_leaves": 24,
    "min_data_in_leaf": 30,
    "min_sum_hessian_in_leaf": 1,
    "lambda_l2": 10,
    "max_delta_step": 2,
    "feature_fraction": 0.2,
    "extra_trees": True,
    "cat_smooth": 20,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "feature_pre_filter": False,
    "verbose": -1,
}
_BLEND_ROWS = 900  # Plenty for a few weights.
_WITH_SECOND_NUMERAL = 0.2
_WITH_WRONG_ARTICLE = 0.03
# Where the blend starts from, and stays if there are too few rows to move it.
_PRIOR = {"ranker": 0.7, "likelihood": 0.5}

Floats = NDArray[np.float64]
Case = tuple[Floats, int]  # A shortlist's terms, and where in it the answer is.


@dataclass(frozen=True)
class Labelled:
    article: Article
    slot: Slot
    answer: str


@dataclass(frozen=True)
class Question:
    """A blank's derivations as features, and which of them give its answer. Perhaps none does."""

    table: NDArray[np.float32]
    right: list[bool]


def questions(rows: Sequence[Labelled], seed: int) -> list[Question]:
    made = []
    for row in _varied(rows, random.Random(seed)):
        if listed := derivations(row.article):
            right = [derivation.text == row.answer for derivation in listed]
            made.append(Question(features(row.article, row.slot, listed), right))
    return made


def _varied(rows: Sequence[Labelled], chance: random.Random) -> Iterator[Labelled]:
    """The rows, with two things that the NumHG folds lack and users have.

    Some headlines gain a second numeral from their article, and some meet an article that does
    not support them.
    """
    for row in tqdm(rows, desc="Listing derivations", disable=None):
        slot = row.slot
        if not slot.others and chance.random() < _WITH_SECOND_NUMERAL:
            slot = _with_second_numeral(row, chance)
        yield Labelled(row.article, slot, row.answer)
        if chance.random() < _WITH_WRONG_ARTICLE and (other := chance.choice(rows)) is not row:
            yield Labelled(other.article, row.slot, "")


def _with_second_numeral(row: Labelled, chance: random.Random) -> Slot:
    slot = row.slot
    answers = {
        d.evidence[0].value
        for d in derivations(row.article)
        if d.text == row.answer and d.is_stated
    }
    others = [
        numeral
        for numeral in row.article.numerals
        if numeral.kind in ("cardinal", "year", "name")
        and (numeral.value not in answers or chance.random() < 0.05)  # `2 Dead, 2 Hurt`
    ]
    if not others:
        return slot
    numeral = chance.choice(others[:4])
    noun = re.match(r"(?:[- ][A-Za-z]{4,})?", row.article.after(numeral, 20))
    phrase = (numeral.text if numeral.digits else str(numeral.value)) + (noun[0] if noun else "")
    if chance.random() < 0.5:
        return Slot(f"{phrase}; {slot.before}", slot.after)
    return Slot(slot.before, f"{slot.after}; {phrase}")


def fit_trees(asked: Sequence[Question], seed: int) -> Ranker:
    """Maximise the probability of the right answer, summed over the derivations that give it."""
    if not any(any(question.right) for question in asked):
        raise InputError(
            "no row's answer can be derived from its article: there is nothing to learn"
        )
    right = np.concatenate([question.right for question in asked])
    sizes = np.array([len(question.right) for question in asked])
    starts = np.cumsum(sizes) - sizes

    def total(values: Floats) -> Floats:
        return np.repeat(np.add.reduceat(values, starts), sizes)

    def objective(scores: Floats, _: object) -> tuple[Floats, Floats]:
        weights = np.exp(scores)
        believed = weights / (1 + total(weights))
        wanted = weights * right / np.maximum(total(weights * right), 1e-300)
        return believed - wanted, np.maximum(believed * (1 - believed), 1e-6)

    table = np.vstack([question.table for question in asked])
    data = lightgbm.Dataset(
        table, right, feature_name=list(FEATURES), categorical_feature=list(CATEGORICAL)
    )
    settings = _TREE_SETTINGS | {"objective": objective, "seed": seed}
    return Ranker(lightgbm.train(settings, data, _ROUNDS), _PRIOR)


def fit_blends(
    ranker: Ranker, model: Model, formulas: Model, rows: Sequence[Labelled]
) -> dict[str, dict[str, float]]:
    """The blend's weights, without the formula model and with it, from rows that are new to all."""
    alone: list[Case] = []
    joint: list[Case] = []
    sure_and_right = 0
    rows = rows[:_BLEND_ROWS]
    for row in tqdm(rows, desc="Scoring with T5", disable=None):
        listed = derivations(row.article)
        options = ranker.rank(row.article, row.slot, listed)
        if not (count := len(shortlist(options))):
            sure_and_right += any(option.text == row.answer for option in options[:1])
            continue
        proposed = proposals(formulas, row.article, row.slot, listed)
        contenders = contenders_with(proposed, options)
        if row.answer in (texts := [option.text for option in contenders]):
            table = terms(model, row.article, row.slot, contenders, proposed)
            joint.append((table, at := texts.index(row.answer)))
            alone += [(table[:count, :-1], at)] if at < count else []
    trees = sure_and_right + sum(at == 0 for _, at in alone)
    log.info("Of %d held-out rows, the trees get %d.", len(rows), trees)
    blends = {"blend": (alone, TERMS[:-1]), "joint_blend": (joint, TERMS)}
    fitted = {}
    for name, (cases, names) in blends.items():
        weights = _conditional_logit(cases, np.array([_PRIOR.get(term, 0.0) for term in names]))
        right = sum(np.argmax(table @ weights) == at for table, at in cases)
        log.info("The %s gets %d.", name.replace("_", " "), sure_and_right + right)
        fitted[name] = dict(zip(names, weights.round(4).tolist(), strict=True))
    return fitted


def _conditional_logit(cases: Sequence[Case], prior: Floats) -> Floats:
    def loss(weights: Floats) -> float:
        surprise = sum(logsumexp(table @ weights) - table[at] @ weights for table, at in cases)
        return float(surprise + np.sum((weights - prior) ** 2))

    return np.asarray(minimize(loss, prior).x)
