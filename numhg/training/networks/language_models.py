"""Training a network for one of the tasks."""

import json
import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from calc.errors import FormulaError, InputError
from mhnhg.folders.folder import CHECKPOINT, ModelFolder
from mhnhg.folders.manifest import Settings
from mhnhg.model.joint import JOINT_LAYERS
from mhnhg.training.checkpoint import digest_of, stored_state, stored_weights
from mhnhg.training.learners import ChoiceLearner, Example, FusionLearner, Learner, TextLearner
from mhnhg.training.options import TrainOptions
from mhnhg.training.trainer import fit
from mhnhg.training.votes import VoteLearner
from numhg.headlines.hypotheses import hypotheses_of
from numhg.headlines.style import style_of
from numhg.models import Model, shipped
from numhg.ranking.ranker import Ranker
from numhg.training.networks import rivals
from numhg.training.networks.graded_hypotheses import contests
from numhg.training.released import guided_window
from numhg.training.runs import Run, Trained
from numhg.training.splits import Split
from numhg.training.tasks import TASKS, Fields, Window

log = logging.getLogger(__name__)


def train_network(run: Run, base: ModelFolder, parts: dict[Split, list[Fields]]) -> Trained:
    """`base` is the output itself, where an earlier part of the run is continued."""
    options, start = run.options, run.start(base)
    model = Model(run.task, base, options.device, options.int8)
    rows = parts["fit"]
    learner: Callable[..., Learner] = partial(TextLearner, masked_lm=run.task == "masked-lm")
    if run.task == "mhnhg":
        # On articles that the base has learned, its hypotheses are too good, and get copied.
        rows = parts["stack"] if options.split else rows
        if not rows:
            raise InputError("no row is in the stack split: give more rows, or --no-split")
        if joint_layers := _joint_layers(run, base):
            learner = partial(FusionLearner, hypotheses=_hypotheses_from(model, options))
        else:
            d = len(model.network.encoder.gains)
            learner = partial(VoteLearner, d=d, contests=partial(contests, model, options))
    elif run.options.rivals:
        ranker = Ranker.load(shipped("ranker", "base"))
        learner = partial(ChoiceLearner, contest=partial(rivals.contest, ranker))
    held_out = _examples(model, run.held_out(parts["tune"]), options.article_tokens)
    examples = _training_examples(model, rows, run)
    outcome = fit(base, examples, held_out, run.output, options, learner, start, run.keeps_best)

    writes = run.task in ("headline", "mhnhg")
    settings = style_of([row["headline"] for row in rows]) if writes else Settings()
    if run.task == "mhnhg":
        settings = replace(settings, setting=options.setting, joint_layers=joint_layers)
    return run.record(base, start, outcome, settings, model.prompt)


def _joint_layers(run: Run, base: ModelFolder) -> int:
    """0 for a new `shared` model. An earlier release's folder or checkpoint keeps its form."""
    checkpoint = run.output / CHECKPOINT
    is_gated = checkpoint.exists() and "gate.learned" in stored_weights(checkpoint)
    return base.settings.joint_layers or JOINT_LAYERS * (is_gated or run.options.setting == "paper")


def _training_examples(model: Model, rows: list[Fields], run: Run) -> list[Example]:
    tokens, checkpoint = run.options.article_tokens, run.output / CHECKPOINT
    examples = _examples(model, rows, tokens)
    if run.options.rivals:
        pairs = zip(examples, rows, strict=True)
        return [(*pair, *(row.get(name, "") for name in rivals.FIELDS)) for pair, row in pairs]
    stored = stored_state(checkpoint)["recipe"]["data"] if checkpoint.exists() else None
    if stored not in (None, digest_of(examples)):
        if digest_of(guided := _examples(model, rows, tokens, guided_window)) == stored:
            log.warning("This run began in an earlier release, and keeps that one's excerpts.")
            return guided
    return examples


def _examples(
    model: Model,
    rows: list[Fields],
    tokens: int,
    window: Callable[[Fields, int], Window] = lambda _, tokens: Window(tokens),
) -> list[Example]:
    """For MH-NHG, the whole article and any hypotheses that were given follow the pair."""
    examples: list[Example] = []
    for row in rows:
        try:
            pair = TASKS[model.task].example(model, row, window(row, tokens))
        except FormulaError as error:
            log.warning("The formula %s is left out: %s", row["calculation"], error)
            continue
        more = [row["news"], *json.loads(row["hypotheses"])] if model.task == "mhnhg" else []
        examples.append((*pair, *more))
    return examples


def _hypotheses_from(
    model: Model, options: TrainOptions
) -> Callable[[list[Example]], list[list[str]]]:
    """They come from the whole article, as those of `generate` do."""
    made: dict[str, list[str]] = {}

    def hypotheses(examples: list[Example]) -> list[list[str]]:
        lacking = [news for _, _, news, *given in examples if not given and news not in made]
        if lacking and model.folder.settings.setting == "paper":
            raise InputError(
                "a model of the paper setting writes no hypotheses: "
                "train on the output of `numhg hypotheses`"
            )
        found = hypotheses_of(model, lacking, options.searches, options.seed) if lacking else []
        made.update({news: [h.text for h in own] for news, own in zip(lacking, found, strict=True)})
        return [given or made[news] for _, _, news, *given in examples]

    return hypotheses
