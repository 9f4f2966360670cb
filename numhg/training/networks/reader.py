"""Training the reader, and then calibrating it together with the calculator."""

from dataclasses import replace
from functools import partial

from calc.errors import InputError
from calc.intake import take_article
from calc.text.normalizing import normalize
from mhnhg.folders.folder import ModelFolder, resolve
from mhnhg.folders.manifest import Settings
from mhnhg.training.entailment import EntailmentLearner
from mhnhg.training.examples import LabelledHeadline
from numhg.model_choice import shipped
from numhg.models import Model
from numhg.ranking.ranker import Ranker
from numhg.reader.passages import hypothesis, premise
from numhg.reader.reader import Reader
from numhg.training.networks.calibration import calibration_cases, fit_calibration
from numhg.training.runs import Run, Trained
from numhg.training.tasks import Fields, Parts
from numhg.verification.checker import Checker
from numhg.verification.statements import statement_of

_LABELS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


def train_reader(run: Run, base: ModelFolder, parts: Parts) -> Trained:
    """Train a reader. It keeps its base's calibration until it has finished and has its own."""
    options = run.options
    examples = {split: list(map(_example, rows)) for split, rows in parts.items()}
    trees = shipped("ranker", "base")
    learner = partial(EntailmentLearner, pair_of=partial(_pair, Ranker.load(trees)))
    held_out = list(map(_example, run.held_out(parts["tune"])))
    outcome = run.fit(base, examples["fit"], held_out, learner)
    prompt = Model("reader", base, options.device).prompt
    trained = run.record(base, outcome, Settings(blend=base.settings.blend), prompt)
    if outcome.is_finished and outcome.is_main_process and examples["stack"]:
        folder = resolve(run.output)
        assert folder.manifest
        reader = Reader(Model("reader", folder, options.device))
        weights = fit_calibration(
            list(calibration_cases(reader, Ranker.load(trees), examples["stack"]))
        )
        replace(folder.manifest, settings=replace(folder.settings, blend=weights)).write(run.output)
    return trained


def _example(row: Fields) -> LabelledHeadline:
    if (label := _LABELS.get(row["supported"].strip().lower())) is None:
        raise InputError(f"'supported' must be true or false, not {row['supported']!r:.40}")
    return LabelledHeadline(row["headline"], label, row["news"], row.get("date", ""))


def _pair(ranker: Ranker, example: LabelledHeadline) -> tuple[str, str]:
    """Return an example's premise and hypothesis, as `verify` would build them."""
    article, _ = take_article(example.article, example.date or None)
    headline = normalize(example.headline).text
    statement = statement_of(article, headline, Checker(article, ranker).findings(headline))
    return premise(statement), hypothesis(statement)
