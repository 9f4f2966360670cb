"""Training MH-NHG: its voting network, or a joint one."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from calc.errors import InputError
from mhnhg.folders.folder import CHECKPOINT, ModelFolder
from mhnhg.model.joint import JointForm, form_of
from mhnhg.search.requests import Search, voting_searches
from mhnhg.search.scoring import TextsToScore, score_texts
from mhnhg.training.checkpoint import stored_state
from mhnhg.training.examples import PairWithHypotheses
from mhnhg.training.joint import JointLearner
from mhnhg.training.learners import Learner
from mhnhg.training.options import TrainOptions
from mhnhg.training.votes import Graded, VoteLearner
from numhg.headlines.candidates.house_style import style_of
from numhg.headlines.hypotheses import hypotheses_of
from numhg.models import Model
from numhg.training.networks.language_models import pairs_of
from numhg.training.rewards import rewards_as_printed
from numhg.training.runs import Run, Trained
from numhg.training.tasks import Fields, Parts


def train_mhnhg(run: Run, base: ModelFolder, parts: Parts) -> Trained:
    """Train the voting network or, with `--setting paper`, the joint network."""
    options = run.options
    model = Model("mhnhg", base, options.device, options.int8)
    # On its own training articles, the base writes hypotheses so good that MH-NHG just copies them.
    rows = parts["stack"] if options.split else parts["fit"]
    if not rows:
        raise InputError("no row is in the stack split: give more rows, or --no-split")
    settings = replace(style_of([row["headline"] for row in rows]), setting=options.setting)
    learner: Callable[..., Learner[PairWithHypotheses]]
    if form := _joint_form(run, base):
        learner = partial(JointLearner, form=form, hypotheses=_hypotheses_from(model, options))
        settings = replace(settings, network="joint", joint_layers=form.layers, gated=form.gated)
    else:
        d = len(model.network.encoder.gains)
        learner = partial(VoteLearner, d=d, grade=partial(grade, model, options))
        settings = replace(settings, network="voting", cues=base.settings.cues)
    held_out = _examples(model, run.held_out(parts["tune"]), options.article_tokens)
    examples = _examples(model, rows, options.article_tokens)
    outcome = run.fit(base, examples, held_out, learner)
    return run.record(base, outcome, settings, model.prompt)


def _joint_form(run: Run, base: ModelFolder) -> JointForm | None:
    """Return the joint network's form, or None for voting. A continued run keeps its form."""
    if base.task == "mhnhg" and not base.votes:
        return form_of(base)
    checkpoint = run.output / CHECKPOINT
    if checkpoint.exists() and (form := stored_state(checkpoint).get("joint")):
        return JointForm(**form)
    options = run.options
    return JointForm(options.joint_layers, options.gated) if options.setting == "paper" else None


def _examples(model: Model, rows: list[Fields], article_tokens: int) -> list[PairWithHypotheses]:
    return [
        PairWithHypotheses(
            pair.source, pair.target, row["news"], tuple(json.loads(row["hypotheses"]))
        )
        for pair, row in zip(pairs_of(model, rows, article_tokens), rows, strict=True)
    ]


def _hypotheses_from(
    model: Model, options: TrainOptions
) -> Callable[[list[PairWithHypotheses]], list[list[str]]]:
    """Return a function that writes missing hypotheses from whole articles, and caches them."""
    by_article: dict[str, list[str]] = {}

    def hypotheses(examples: list[PairWithHypotheses]) -> list[list[str]]:
        bare = (example.article for example in examples if not example.hypotheses)
        if lacking := [article for article in bare if article not in by_article]:
            if model.folder.settings.setting == "paper":
                raise InputError(
                    "a model of the paper setting writes no hypotheses: "
                    "train on the output of `numhg hypotheses`"
                )
            written = hypotheses_of(model, lacking, options.searches, options.seed)
            for article, results in zip(lacking, written, strict=True):
                by_article[article] = [hypothesis.text for hypothesis in results]
        return [list(example.hypotheses) or by_article[example.article] for example in examples]

    return hypotheses


def grade(model: Model, options: TrainOptions, examples: list[PairWithHypotheses]) -> list[Graded]:
    """Return each example's hypotheses with their rewards, for the voting network.

    Given hypotheses compete with the model's own, so that the network learns how far to trust them.
    """
    searches, greedy = voting_searches(options.searches, options.seed), [Search(1, kind="greedy")]
    articles = model.searcher.encode([example.source for example in examples]) if examples else []
    pairs = list(zip(articles, (example.hypotheses for example in examples), strict=True))
    searched = model.searcher.trace(
        [(article, greedy if given else searches) for article, given in pairs]
    )
    asked = [TextsToScore(memory, given) for (_, memory), given in pairs if given]
    retraced = iter(score_texts(model.network, model.tokenizer, asked))
    graded = []
    for example, by_search in zip(examples, searched, strict=True):
        written = [trace for traces in by_search for trace in traces]
        nodes, rivals = (next(retraced), written) if example.hypotheses else (written, [])
        texts = [trace.hypothesis.text for trace in nodes + rivals]
        rewards = rewards_as_printed(texts, example, model.folder.settings)
        graded.append(Graded(nodes, rivals, rewards))
    return graded
