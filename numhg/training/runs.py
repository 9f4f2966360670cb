"""The train command's work: from labelled rows to a model folder."""

import json
import logging
import shlex
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import get_args

from calc.errors import FormulaError, InputError, ModelError
from calc.intake import take_article
from mhnhg.t5.folder import CHECKPOINT, ModelFolder
from mhnhg.t5.manifest import MANIFEST, Manifest, Settings
from mhnhg.training.options import TrainOptions
from numhg.headlines.hypotheses import hypotheses_of
from numhg.headlines.style import style_of
from numhg.models import Model, named, writes_headlines
from numhg.options import TrainedTask, check_choice
from numhg.ranking.proposals import Proposer
from numhg.ranking.ranker import Ranker, judges_of
from numhg.records.fields import ReadOptions
from numhg.training.labelled import read_labelled
from numhg.training.splits import Split
from numhg.training.tasks import TASKS, Fields, only_slot

log = logging.getLogger(__name__)

_DEFAULT_BASES = {
    "masked-lm": "distilbert/distilroberta-base",
    "mhnhg": "shipped:headline-base",
    "ranker": "shipped:base",
}
_DEFAULT_BASE = "google/flan-t5-base"
_VALIDATION_ROWS = 96


@dataclass(frozen=True)
class Trained:
    folder: Path
    examples_seen: int
    validation_loss: float | None


@dataclass(frozen=True)
class _Run:
    task: str
    parts: dict[Split, list[Fields]]
    base: ModelFolder
    output: Path
    options: TrainOptions
    data_sha256: str
    command: str

    def write_manifest(self, seen: int, settings: Settings, prompt: str | None = None) -> None:
        """A model with no prompt is no network, and stands on no base model."""
        full = self.base.base()
        name = full.name if full.revision else str(full.path.resolve())
        base, revision = (name, full.revision) if prompt else (None, None)
        made = (self.data_sha256, seen, self.command, settings)
        Manifest(self.task, base, revision, prompt, *made).write(self.output)


def train(
    task: TrainedTask,
    data: str | Path,
    output: str | Path,
    options: TrainOptions | None = None,
    *,
    targets: str | Path | None = None,
    read: ReadOptions | None = None,
) -> Trained:
    """Train a model for `task` into the folder `output`. The same call again resumes it.

    With `targets`, a file of headlines one a line, `data` holds their articles one a line.
    """
    check_choice("task", task, get_args(TrainedTask))
    options, output = options or TrainOptions(), Path(output)
    needs = ("news", "masked headline", "ans") if task == "ranker" else TASKS[task].needs
    parts, digest = read_labelled(data, targets, needs, options.split, read, task == "mhnhg")
    base_task = "headline" if task == "ranker" else task
    base = named(options.base or _DEFAULT_BASES.get(task, _DEFAULT_BASE), base_task)
    fits = writes_headlines(base) and base_task in ("headline", "mhnhg")
    if base.task not in (None, base_task) and not fits:
        raise ModelError(
            f"{base.name} is a {base.task} model, "
            f"and --base needs a {base_task} model or a plain checkpoint"
        )
    was = base.settings.setting
    if task == "mhnhg" and was and was != options.setting:
        raise ModelError(f"{base.name} has the setting {was}: continue it with --setting {was}")
    _check_output(output, base)
    run = _Run(task, parts, base, output, options, digest, _command(task, data, targets, options))
    return _train_ranker(run) if task == "ranker" else _train_network(run)


def _check_output(output: Path, base: ModelFolder) -> None:
    if output.exists() and output.samefile(base.path):
        raise InputError(f"the output {output} is the base model too: choose another folder")
    ours = (MANIFEST, CHECKPOINT, Path(CHECKPOINT).with_suffix(".partial").name)
    held = {path.name for path in output.iterdir()} if output.is_dir() else set()
    if output.is_file() or (held and held.isdisjoint(ours)):
        raise InputError(f"{output} holds other files: choose a new or empty folder")
    output.mkdir(parents=True, exist_ok=True)


def _command(task: str, data: str | Path, targets: str | Path | None, options: TrainOptions) -> str:
    """The command that makes this model. Paths are cut short, because folders get shared."""
    words = ["numhg", "train", task, Path(data).name, "-o", "DIR"]
    words += ["--targets", Path(targets).name] if targets else []
    defaults = asdict(TrainOptions())
    for name, value in asdict(options).items():
        if value != defaults[name] and name != "checkpoint_minutes":
            if name in ("base", "formula_model") and Path(value).is_dir():
                value = Path(value).name
            flag = f"--{'no-' * (value is False)}{name.replace('_', '-')}"
            words += [flag] if isinstance(value, bool) else [flag, str(value)]
    return shlex.join(words)


def _train_network(run: _Run) -> Trained:
    from mhnhg.training.learners import FusionLearner, Learner, TextLearner
    from mhnhg.training.trainer import fit

    options, earlier = run.options, run.base.manifest
    model = Model(run.task, run.base, options.device, options.int8)
    rows = run.parts["fit"]
    learner: Callable[..., Learner] = partial(TextLearner, masked_lm=run.task == "masked-lm")
    if run.task == "mhnhg":
        # On articles that the base has learned, its hypotheses are too good, and get copied.
        rows = run.parts["stack"] if options.split else rows
        if not rows:
            raise InputError("no row is in the stack split: give more rows, or --no-split")
        learner = partial(FusionLearner, hypotheses=_hypotheses_from(model, options))
    held_out = run.parts["tune"][:_VALIDATION_ROWS]
    data = _examples(model, rows, options), _examples(model, held_out, options)
    outcome = fit(run.base, *data, run.output, options, learner)

    seen = outcome.examples_seen
    seen += earlier.examples_seen if earlier and earlier.task == run.task else 0
    writes = run.task in ("headline", "mhnhg")
    settings = replace(
        style_of([row["headline"] for row in rows]) if writes else Settings(),
        minutes=round(outcome.minutes, 1),
        validation_loss=outcome.validation_loss,
        continued_from=[*earlier.settings.continued_from, earlier.command] if earlier else [],
    )
    if run.task == "mhnhg":
        from mhnhg.model.network import JOINT_LAYERS

        joint = run.base.settings.joint_layers or JOINT_LAYERS
        settings = replace(settings, setting=options.setting, joint_layers=joint)
    if outcome.is_main_process:
        run.write_manifest(seen, settings, model.prompt)
    return Trained(run.output, seen, outcome.validation_loss)


def _examples(model: Model, rows: list[Fields], options: TrainOptions) -> list[tuple[str, ...]]:
    """For MH-NHG, the whole article and any hypotheses that were given follow the pair."""
    examples: list[tuple[str, ...]] = []
    for row in rows:
        try:
            pair = TASKS[model.task].example(model, row, options.article_tokens)
        except FormulaError as error:
            log.warning("The formula %s is left out: %s", row["calculation"], error)
            continue
        more = [row["news"], *json.loads(row["hypotheses"])] if model.task == "mhnhg" else []
        examples.append((*pair, *more))
    return examples


def _hypotheses_from(
    model: Model, options: TrainOptions
) -> Callable[[list[tuple[str, ...]]], list[list[str]]]:
    """They come from the whole article, because an excerpt is chosen by the gold headline."""
    made: dict[str, list[str]] = {}

    def hypotheses(examples: list[tuple[str, ...]]) -> list[list[str]]:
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


def _train_ranker(run: _Run) -> Trained:
    from numhg.training.rankers import Labelled, TreeLearner, fit_blends

    def labelled(row: Fields) -> Labelled:
        slot = only_slot(row["masked headline"])
        article, _ = take_article(row["news"], row.get("date"))
        return Labelled(article, slot, row["ans"].strip())

    fit, stack = ([labelled(row) for row in run.parts[split]] for split in ("fit", "stack"))
    device = run.options.device
    folder = named(run.options.formula_model or "shipped:base", "formula")
    if folder.task not in (None, "formula"):
        raise ModelError(f"{folder.name} is a {folder.task} model, not a formula one")
    proposer = Proposer(Model("formula", folder, device))
    judges = judges_of(Model("headline", run.base, device), proposer)
    learner = TreeLearner(run.options.seed)
    learner.add(fit)
    trees = learner.fit()
    blends = fit_blends(Ranker(trees, judges), proposer, stack)
    if stack:  # The blend has had its unseen rows, so the trees may now learn from them too.
        learner.add(stack)
        trees = learner.fit()
    trees.save(run.output)
    run.write_manifest(len(fit) + len(stack), blends)
    return Trained(run.output, len(fit) + len(stack), None)
