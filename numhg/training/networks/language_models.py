"""Training a T5, or a masked language model, to give each row's target."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from calc.derivations.listing import derivations
from calc.errors import FormulaError
from calc.intake import take_article
from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.manifest import Settings
from mhnhg.text.spelling import article_case, fold
from mhnhg.training.examples import PairWithBlank, TextPair
from mhnhg.training.learners import ChoiceLearner, Learner, MaskedLearner, TextLearner
from numhg.headlines.candidates.house_style import style_of
from numhg.model_choice import shipped
from numhg.models import Model
from numhg.ranking.ranker import Ranker, shortlist
from numhg.ranking.scorer import Question
from numhg.training.runs import Run, Trained
from numhg.training.tasks import Fields, Parts, only_slot, text_pair

log = logging.getLogger(__name__)


def train_language_model(run: Run, base: ModelFolder, parts: Parts) -> Trained:
    """Train a T5 or a masked language model. In a resumed run, `base` is the output folder."""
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
    """Make the rows' examples, and leave out each row whose formula does not parse."""
    pairs = []
    for row in rows:
        try:
            pairs.append(text_pair(model, row, article_tokens))
        except FormulaError as error:
            log.warning("The formula %s is left out: %s", row["calculation"], error)
    return pairs


def with_blank(pair: TextPair, row: Fields) -> PairWithBlank:
    """Add a row's blank and answer to its example, for `--rivals`."""
    return PairWithBlank(
        pair.source,
        pair.target,
        row["news"],
        row.get("date", ""),
        row["masked headline"],
        row["ans"],
    )


def choices_for(ranker: Ranker, example: PairWithBlank) -> list[str]:
    """Return the right headline and then hard negatives, which have the ranker's next numbers.

    The list is empty where the trees are decisive and right.
    """
    article, _ = take_article(example.article, example.date)
    slot, answer = only_slot(example.masked_headline), example.answer.strip()
    options = ranker.rank(Question(article, slot, derivations(article)))
    rivals = [option.text for option in shortlist(options) or options[:1] if option.text != answer]
    if not rivals:
        return []
    headlines = (slot.filled(number) for number in [answer, *rivals])
    return [article_case(fold(headline), fold(example.article)) for headline in headlines]
