"""Training a headline model with `--rank`, `--figures` or `--plain-voice`."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.manifest import Cue
from mhnhg.training.examples import PairWithCues
from mhnhg.training.ranking import RankingLearner
from numhg.headlines.candidates.house_style import cue_for, style_of
from numhg.metrics.numerals import official_numerals
from numhg.models import Model
from numhg.training.rewards import rewards_as_printed
from numhg.training.runs import Run, Trained
from numhg.training.tasks import Fields, Parts, text_pair


def train_cued(run: Run, base: ModelFolder, parts: Parts) -> Trained:
    """Train a headline model with cues. The rows of `--plain-voice` teach it a second voice."""
    options, plain_rows = run.options, run.plain_rows
    model = Model(run.task, base, options.device, options.int8, prompt=options.prompt)
    cues: list[Cue] = ["plain"] if plain_rows else []
    cues += ["figure"] if options.figures else []
    settings = replace(style_of([row["headline"] for row in parts["fit"]]), cues=cues)

    def examples(rows: Sequence[Fields], is_plain: bool = False) -> list[PairWithCues]:
        return [example_of(model, row, options.article_tokens, cues, is_plain) for row in rows]

    def rewards_of(example: PairWithCues) -> list[float]:
        return rewards_as_printed(example.hypotheses, example, settings)

    learned = examples(parts["fit"]) + examples(plain_rows, is_plain=True)
    held_out = examples(run.held_out(parts["tune"]))
    outcome = run.fit(base, learned, held_out, partial(RankingLearner, rewards_of=rewards_of))
    return run.record(base, outcome, settings, model.prompt)


def example_of(
    model: Model, row: Fields, article_tokens: int, cues: Sequence[Cue], is_plain: bool
) -> PairWithCues:
    """Make a row's example. A headline with one numeral is learned with that cue, and without."""
    pair = text_pair(model, row, article_tokens)
    numerals = official_numerals(pair.target)
    figures = ["", *numerals] if len(numerals) == 1 else [""]
    its_cues = dict.fromkeys(cue_for(cues, is_plain, figure) for figure in figures)
    hypotheses = dict.fromkeys(filter(None, json.loads(row["hypotheses"])))
    return PairWithCues(pair.source, pair.target, row["news"], tuple(hypotheses), tuple(its_cues))
