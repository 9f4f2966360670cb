"""Training a planner: its trees, and the weights of the final choice among headlines."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax
from tqdm import tqdm

from calc.article import Article
from calc.derivations.listing import derivations
from calc.intake import take_article
from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.manifest import Settings
from numhg.headlines.candidates.merit import PRIOR, Terms
from numhg.headlines.planner import Planner
from numhg.headlines.request import Request
from numhg.headlines.stages.draft import draft
from numhg.headlines.stages.plan import plan
from numhg.headlines.story import Story
from numhg.headlines.toolkit import Toolkit
from numhg.metrics.numerals import official_numerals
from numhg.models import ModelStore, shipped
from numhg.options import Device, GenerateOptions
from numhg.ranking.features.salience import neighbours, salience
from numhg.training.runs import Run, Trained
from numhg.training.splits import Split
from numhg.training.tasks import Fields
from numhg.training.trees.boosting import Floats, TreeLearner
from numhg.training.worth import worths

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
_CHOICE_ROWS = 900  # Plenty for a few weights.
_KNOWN_FROM = 60  # Articles in which a word must stand beside a numeral.
_BATCH = 64
_PULL = 0.075  # Towards the prior.

Case = tuple[Terms, Floats]  # The soundest candidates' terms, and what each is worth.


@dataclass(frozen=True)
class Published:
    """An article, and the headline that its editor gave it."""

    text: str
    article: Article
    headline: str


def train_planner(run: Run, base: ModelFolder, parts: dict[Split, list[Fields]]) -> Trained:
    def story(row: Fields) -> Published:
        return Published(
            row["news"], take_article(row["news"], row.get("date"))[0], row["headline"]
        )

    fit, stack = ([story(row) for row in parts[split]] for split in ("fit", "stack"))
    learner, known = TreeLearner(run.options.seed), _known_words(fit)
    _teach(learner, fit, known)
    trees, weights = learner.fit(_ROUNDS, **_TREE_SETTINGS), PRIOR
    if stack:
        is_one = all(len(official_numerals(row.headline)) == 1 for row in stack)
        device = cast(Device, run.options.device)
        options = GenerateOptions(device=device, numerals="one" if is_one else "auto")
        folders = {"headline": base, "ranker": shipped("ranker", options.size)}
        toolkit = Toolkit(options, folders, Planner(trees, PRIOR), ModelStore())
        weights = fit_choice(list(_cases(toolkit, stack[:_CHOICE_ROWS])))
        _teach(learner, stack, known)  # The choice has had its unseen rows.
        trees = learner.fit(_ROUNDS, **_TREE_SETTINGS)
    trees.save(run.output)
    run.write_manifest(base, len(fit) + len(stack), Settings(blend=weights))
    return Trained(run.output, len(fit) + len(stack), None)


def _known_words(stories: Sequence[Published]) -> set[str]:
    articles = (story.article for story in stories)
    beside = ({word for n in a.numerals for word in neighbours(a, n)} for a in articles)
    counts = Counter(word for words in beside for word in words)
    return {word for word, count in counts.items() if count >= _KNOWN_FROM}


def _teach(learner: TreeLearner, stories: Sequence[Published], known: set[str]) -> None:
    for story in tqdm(stories, desc="Listing derivations", disable=None):
        if listed := derivations(story.article):
            gold = official_numerals(story.headline)
            learner.add(salience(story.article, listed, known), [d.text in gold for d in listed])


def _cases(toolkit: Toolkit, rows: Sequence[Published]) -> Iterator[Case]:
    for start in tqdm(range(0, len(rows), _BATCH), desc="Writing headlines", disable=None):
        batch = rows[start : start + _BATCH]
        stories = [plan(toolkit, Request(row.text, row.article)) for row in batch]
        draft(toolkit, stories)
        for story, row in zip(stories, batch, strict=True):
            if story.candidates:
                yield case_of(story, row.headline)


def case_of(story: Story, gold: str) -> Case:
    by_candidate = list(map(story.faults, story.candidates))
    soundest = [at for at, faults in enumerate(by_candidate) if faults == min(by_candidate)]
    texts = [story.candidates[at].text for at in soundest]
    terms = {name: term[soundest] for name, term in story.terms().items()}
    return terms, worths(texts, gold)


def fit_choice(cases: Sequence[Case]) -> dict[str, float]:
    """Weights for the greatest expected worth, under a softmax over each article's candidates."""
    names = list(cases[0][0] if cases else PRIOR)
    prior = np.array([PRIOR.get(name, 0.0) for name in names])
    tables = [np.column_stack(list(terms.values())) for terms, _ in cases]

    def loss(weights: Floats) -> float:
        pairs = zip(tables, cases, strict=True)
        expected = sum(softmax(table @ weights) @ worth for table, (_, worth) in pairs)
        return float(_PULL * np.sum((weights - prior) ** 2) - expected)

    weights = minimize(loss, prior).x
    for name, tried in ("Before", prior), ("After", weights):
        chosen = [w[np.argmax(table @ tried)] for table, (_, w) in zip(tables, cases, strict=True)]
        log.info("%s fitting, the chosen headlines are worth %.1f in all.", name, sum(chosen))
    return dict(zip(names, weights.round(4).tolist(), strict=True))
