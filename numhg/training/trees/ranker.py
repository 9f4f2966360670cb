"""Training the ranker's trees, and the weights that blend them with T5's likelihood."""

import logging
import random
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from calc.derivations.listing import derivations
from calc.errors import ModelError
from calc.intake import take_article
from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.manifest import Settings
from numhg.model_choice import named
from numhg.models import Model
from numhg.ranking.features.slot_fit import features
from numhg.ranking.likelihood import Likelihood
from numhg.ranking.proposals import Proposer
from numhg.ranking.ranker import Ranker, shortlist, shortlists
from numhg.ranking.scorer import Question
from numhg.training.runs import Run, Trained
from numhg.training.tasks import Fields, Parts, only_slot
from numhg.training.trees.boosting import TreeLearner
from numhg.training.trees.linear import fit_likelihood
from numhg.training.trees.variations import Labelled, varied

log = logging.getLogger(__name__)

_ROUNDS = 400  # More are hardly more accurate, and slow `verify`.
# Small leaves, because rounding and arithmetic are rare.
_TREE_SETTINGS = {
    "learning_rate": 0.1,
    "feature_fraction": 0.4,
    "min_data_in_leaf": 10,
    "min_sum_hessian_in_leaf": 0.3,
}
_BLEND_ROWS = 900  # Plenty for a few weights.
_BATCH = 64
# Where the blend starts from, and stays if there are too few rows to move it.
_PRIOR = {"ranker": 0.7, "likelihood": 0.5}

Floats = NDArray[np.float64]
Case = tuple[dict[str, Floats], int]  # A shortlist's terms, and where in it the answer is.


def train_ranker(run: Run, base: ModelFolder, parts: Parts) -> Trained:
    """Train the trees on `fit`, the blend on `stack`, and then the trees again on both."""

    def labelled(row: Fields) -> Labelled:
        slot = only_slot(row["masked headline"])
        article, _ = take_article(row["news"], row.get("date"))
        return Labelled(article, slot, row["ans"].strip())

    fit, stack = ([labelled(row) for row in parts[split]] for split in ("fit", "stack"))
    device = run.options.device
    folder = named(run.options.formula_model or "shipped:base", "formula")
    if folder.task not in (None, "formula"):
        raise ModelError(f"{folder.name} is a {folder.task} model, not a formula one")
    proposer = Proposer(Model("formula", folder, device))
    scorers = {"likelihood": Likelihood(Model("headline", base, device))}
    learner = TreeLearner(run.options.seed)
    add_rows(learner, fit)
    trees = learner.fit(_ROUNDS, **_TREE_SETTINGS)
    blends = fit_blends(Ranker(trees, scorers).with_formulas(proposer, {}), proposer, stack)
    if stack:  # The blend has had its unseen rows, so the trees may now learn from them too.
        add_rows(learner, stack)
        trees = learner.fit(_ROUNDS, **_TREE_SETTINGS)
    trees.save(run.output)
    run.write_manifest(base, len(fit) + len(stack), blends)
    return Trained(run.output, len(fit) + len(stack), None)


def add_rows(learner: TreeLearner, rows: Sequence[Labelled]) -> None:
    """Add the rows, and variations of them, to the learner."""
    for row in varied(rows, random.Random(learner.seed)):
        if listed := derivations(row.article):
            right = [derivation.text == row.answer for derivation in listed]
            learner.add(features(row.article, row.slot, listed), right)


def fit_blends(ranker: Ranker, proposer: Proposer, rows: Sequence[Labelled]) -> Settings:
    """Fit the blend without the formula model and with it, on rows that no model has seen."""
    alone: list[Case] = []
    joint: list[Case] = []
    sure = 0
    rows = rows[:_BLEND_ROWS]
    for start in tqdm(range(0, len(rows), _BATCH), desc="Scoring with T5", disable=None):
        batch = rows[start : start + _BATCH]
        questions = [Question(row.article, row.slot, derivations(row.article)) for row in batch]
        places = {}
        for row, entry in zip(batch, shortlists(ranker, proposer, questions), strict=True):
            if not entry.contenders:
                sure += any(option.text == row.answer for option in entry.options[:1])
            elif row.answer in (texts := [option.text for option in entry.contenders]):
                places[entry] = texts.index(row.answer)
        for (entry, at), terms in zip(places.items(), ranker.terms(list(places)), strict=True):
            joint.append((terms, at))
            if at < (count := len(shortlist(entry.options))):
                alone.append(({t: c[:count] for t, c in terms.items() if t != "proposed"}, at))
    trees = sure + sum(at == 0 for _, at in alone)
    log.info("Of %d held-out rows, the trees get %d.", len(rows), trees)
    (blend, right), (joint_blend, joint_right) = map(_conditional_logit, (alone, joint))
    log.info("The blend gets %d, and the joint blend %d.", sure + right, sure + joint_right)
    return Settings(blend=blend, joint_blend=joint_blend)


def _conditional_logit(cases: Sequence[Case]) -> tuple[dict[str, float], int]:
    """Return each term's weight, and how many of the cases those weights get right."""
    labelled = [(terms, np.arange(len(terms["ranker"])) == at) for terms, at in cases]
    weights = fit_likelihood([(terms, labels.tolist()) for terms, labels in labelled], _PRIOR)
    scores = (sum(weights[name] * terms[name] for name in terms) for terms, _ in cases)
    return weights, sum(int(np.argmax(s)) == at for s, (_, at) in zip(scores, cases, strict=True))
