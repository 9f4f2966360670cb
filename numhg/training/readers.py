"""Training the reader."""

from functools import partial

from calc.errors import InputError
from calc.intake import take_article
from mhnhg.t5.folder import ModelFolder
from mhnhg.t5.manifest import Settings
from mhnhg.training.entailment import TRUE, EntailmentLearner
from mhnhg.training.learners import Example
from mhnhg.training.trainer import fit
from numhg.models import Model, shipped
from numhg.options import VerifyOptions
from numhg.ranking.ranker import Ranker
from numhg.reader.passages import Statement, hypothesis, premise
from numhg.training.runs import Run, Trained
from numhg.training.splits import Split
from numhg.training.tasks import Fields
from numhg.verification.checker import Checker

_VALIDATION_ROWS = 96
_LABELS = {"true": TRUE, "1": TRUE, "yes": TRUE, "false": "false", "0": "false", "no": "false"}


def train_reader(run: Run, base: ModelFolder, parts: dict[Split, list[Fields]]) -> Trained:
    options, start = run.options, run.start(base)
    examples = {split: list(map(_example, rows)) for split, rows in parts.items()}
    pair_of = partial(_pair, Ranker.load(shipped("ranker", "base")))
    learner = partial(EntailmentLearner, pair_of=pair_of)
    held_out = examples["tune"][:_VALIDATION_ROWS]
    outcome = fit(base, examples["fit"], held_out, run.output, options, learner, start)
    seen, history = outcome.progress.examples, []
    if earlier := base.manifest:
        seen += earlier.examples_seen - start.examples if earlier.task == run.task else 0
        history = earlier.settings.continued_from + [earlier.command] * (base.path != run.output)
    settings = Settings(
        minutes=round(outcome.progress.seconds / 60, 1),
        validation_loss=outcome.validation_loss,
        continued_from=history,
    )
    if outcome.is_main_process:
        bookmark = run.bookmark(outcome.is_finished, outcome.progress)
        run.write_manifest(base, seen, settings, Model("reader", base, "cpu").prompt, bookmark)
    return Trained(run.output, seen, outcome.validation_loss, outcome.is_finished)


def _example(row: Fields) -> Example:
    if (label := _LABELS.get(row["supported"].strip().lower())) is None:
        raise InputError(f"'supported' must be true or false, not {row['supported']!r:.40}")
    return row["headline"], label, row["news"], row.get("date", "")


def _pair(ranker: Ranker, example: Example) -> tuple[str, str]:
    headline, _, news, date = example
    article, _ = take_article(news, date or None)
    findings = Checker(article, ranker, VerifyOptions.threshold).findings(headline)
    sources = [f.source for f in findings if f.source and f.verdict != "unsupported"]
    statement = Statement(article, headline, sources)
    return premise(statement), hypothesis(statement)
