"""Training a T5, or a masked language model, to give each row's target."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from calc.errors import FormulaError
from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.manifest import Settings
from mhnhg.training.examples import TextPair
from mhnhg.training.learners import ChoiceLearner, Learner, MaskedLearner, TextLearner
from numhg.headlines.candidates.house_style import style_of
from numhg.models import Model, shipped
from numhg.ranking.ranker import Ranker
from numhg.training.networks.rivals import choices_for, with_blank
from numhg.training.runs import Run, Trained
from numhg.training.splits import Split
from numhg.training.tasks import TASKS, Fields

log = logging.getLogger(__name__)


def train_language_model(run: Run, base: ModelFolder, parts: dict[Split, list[Fields]]) -> Trained:
    """`base` is the output itself, where an earlier part of the run is continued."""
    options = run.options
    model = Model(run.task, base, options.device, options.int8, prompt=options.prompt)
    rows = parts["fit"]
    held_out = pairs_of(model, run.held_out(parts["tune"]), options.article_tokens)
    pairs = pairs_of(model, rows, options.article_tokens)
    learner: Callable[..., Learner[Any]] = MaskedLearner if run.task == "masked-lm" else TextLearner
    if options.rivals:
        ranker = Ranker.load(shipped("ranker", "base"))
        learner = partial(ChoiceLearner, choices_for=partial(choices_for, ranker))
        pairs = list(map(with_blank, pairs, rows))
    outcome = run.fit(base, pairs, held_out, learner)
    settings = style_of([row["headline"] for row in rows]) if run.task == "headline" else Settings()
    return run.record(base, outcome, settings, model.prompt)


def pairs_of(model: Model, rows: list[Fields], article_tokens: int) -> list[TextPair]:
    pairs = []
    for row in rows:
        try:
            pairs.append(TASKS[model.task].example(model, row, article_tokens))
        except FormulaError as error:
            log.warning("The formula %s is left out: %s", row["calculation"], error)
    return pairs
