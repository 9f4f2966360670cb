"""Training a planner: its trees, and the models that choose a headline's figure and wording."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from tqdm import tqdm

from calc.derivations.listing import derivations
from calc.intake import take_article
from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.manifest import Settings
from numhg.headlines.choice import PRIOR, Weights, weighted_sum
from numhg.headlines.decoding import Decoding
from numhg.headlines.pipeline import find_candidates
from numhg.headlines.planner import Planner
from numhg.headlines.pool import Pool
from numhg.headlines.request import Request
from numhg.headlines.story import Story
from numhg.headlines.toolkit import Toolkit
from numhg.metrics.numerals import official_numerals
from numhg.metrics.rouge import rouge
from numhg.model_choice import shipped
from numhg.models import ModelStore
from numhg.options import Device, GenerateOptions, Style
from numhg.ranking.features.salience import neighbours, salience
from numhg.ranking.trees import Trees
from numhg.training.runs import Run, Trained
from numhg.training.tasks import Fields, Parts
from numhg.training.trees.boosting import TreeLearner
from numhg.training.trees.linear import Case, fit_expected_reward, fit_likelihood

log = logging.getLogger(__name__)

_ROUNDS = 400
_TREE_SETTINGS = {
    "extra_trees": False,
    "learning_rate": 0.06,
    "feature_fraction": 0.3,
    "lambda_l2": 30,
    "cat_l2": 50,
    "max_cat_threshold": 16,
}
_BATCH = 64
_CHOICE_ROWS = 900  # Plenty for a few weights.
_KNOWN_FROM = 60  # Articles in which a word must stand beside a numeral.


@dataclass(frozen=True)
class Published:
    """An article, and the headline that its editor gave it."""

    request: Request
    headline: str

    @classmethod
    def of(cls, row: Fields) -> "Published":
        """Read a training row."""
        article, _ = take_article(row["news"], row.get("date"))
        return cls(Request(row["news"], article), row["headline"])


def train_planner(run: Run, base: ModelFolder, parts: Parts) -> Trained:
    """Train the trees on `fit`, the choice on `stack`, and then the trees again on both.

    The choice for `--style sentence` is fitted on the rows of `--plain-voice`, if there are any.
    """
    fit, stack = (list(map(Published.of, parts[split])) for split in ("fit", "stack"))
    learner, known = TreeLearner(run.options.seed), _known_words(fit)
    _add_rows(learner, fit, known)
    trees, weights = learner.fit(_ROUNDS, **_TREE_SETTINGS), {"title": PRIOR}
    if stack:
        weights["title"] = _fit_style(run, base, trees, "title", stack)
        _add_rows(learner, stack, known)
        trees = learner.fit(_ROUNDS, **_TREE_SETTINGS)
    if plain := list(map(Published.of, run.plain_rows)):
        weights["sentence"] = _fit_style(run, base, trees, "sentence", plain)
    trees.save(run.output)
    choice = {style: fitted._asdict() for style, fitted in weights.items()}
    run.write_manifest(base, len(fit) + len(stack), Settings(choice=choice))
    return Trained(run.output, len(fit) + len(stack), None)


def _known_words(rows: Sequence[Published]) -> set[str]:
    """Return the words that stand beside a numeral often enough to be categories for the trees."""
    articles = (row.request.article for row in rows)
    beside = ({word for n in a.numerals for word in neighbours(a, n)} for a in articles)
    counts = Counter(word for words in beside for word in words)
    return {word for word, count in counts.items() if count >= _KNOWN_FROM}


def _add_rows(learner: TreeLearner, rows: Sequence[Published], known: set[str]) -> None:
    for row in tqdm(rows, desc="Listing derivations", disable=None):
        article, gold = row.request.article, official_numerals(row.headline)
        if listed := derivations(article):
            learner.add(salience(article, listed, known), [d.text in gold for d in listed])


def _fit_style(
    run: Run, base: ModelFolder, trees: Trees, style: Style, rows: Sequence[Published]
) -> Weights:
    """Find candidates for the rows as `generate` does, and fit the choice among them."""
    rows = rows[:_CHOICE_ROWS]
    device = cast(Device, run.options.device)
    options = GenerateOptions(method="mhnhg", style=style, device=device)
    if all(len(official_numerals(row.headline)) == 1 for row in rows):
        options = replace(options, numerals="one")
    folders = {"headline": base, "ranker": shipped("ranker", options.size)}
    toolkit = Toolkit(options, folders, ModelStore(), Planner(trees, {"title": PRIOR}))
    stories = [Story.plan(toolkit, row.request) for row in rows]
    pools: list[Pool] = []
    with tqdm(total=len(rows), desc="Writing headlines", disable=None) as progress:
        for start in range(0, len(stories), _BATCH):
            batch = stories[start : start + _BATCH]
            pools += find_candidates(Decoding(toolkit, batch), batch)
            progress.update(len(batch))
    pairs = zip(pools, rows, strict=True)
    return fit_choice({pool: row.headline for pool, row in pairs if pool.candidates})


def fit_choice(gold: Mapping[Pool, str]) -> Weights:
    """Fit the wording model for expected ROUGE-L, and then the figure model for likelihood."""
    cases = [case for pool, headline in gold.items() for case in _wording_cases(pool, headline)]
    wording = fit_expected_reward(cases, PRIOR.wording)
    cases = [_figure_case(pool, headline, wording) for pool, headline in gold.items()]
    figure = fit_likelihood(cases, PRIOR.figure)
    right = sum(labels[int(weighted_sum(f, figure).argmax())] for f, labels in cases)
    log.info("The figure model is right on %d of its %d rows.", right, len(cases))
    return Weights(figure, wording)


def _wording_cases(pool: Pool, gold: str) -> Iterator[Case]:
    """Yield the ROUGE-L of the soundest candidates, for each of the two likeliest figures."""
    features, ranked = pool.wording_features(), pool.ranked()
    soundest = [candidate for candidate in ranked if candidate.faults == ranked[0].faults]
    for figures in list(dict.fromkeys(candidate.figures for candidate in soundest))[:2]:
        rivals = [candidate for candidate in soundest if candidate.figures == figures]
        indices = list(map(pool.candidates.index, rivals))
        (scores,) = rouge([[rival.text for rival in rivals]], [gold] * len(rivals), "cpu")
        yield {name: values[indices] for name, values in features.items()}, scores["rougeL"]


def _figure_case(pool: Pool, gold: str, wording: Mapping[str, float]) -> Case:
    """Label a choice of figures right if the gold headline has them all, or if both have none."""
    choices, features = pool.figure_features(
        weighted_sum(pool.wording_features(), wording).tolist()
    )
    wanted = pool.story.toolkit.house_style.figures_of(gold)
    faults = min(candidate.faults for candidate in pool.candidates)
    printable = {candidate.figures for candidate in pool.candidates if candidate.faults == faults}
    kept = np.array([figures in printable for figures in choices])
    labels = [set(f) <= set(wanted) if f else not wanted for f in choices if f in printable]
    return {name: values[kept] for name, values in features.items()}, labels
