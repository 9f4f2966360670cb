"""The train command's work: from labelled rows to a model folder."""

import logging
import shlex
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, get_args

from calc.article import read_article
from calc.errors import FormulaError, InputError, ModelError
from mhnhg.folder import CHECKPOINT, MANIFEST, Manifest, ModelFolder
from mhnhg.options import TrainOptions
from mhnhg.spelling import is_title_case
from numhg.models import Model, named
from numhg.options import TrainedTask, check_choice
from numhg.records.fields import ReadOptions
from numhg.records.reading import Source, open_source
from numhg.splits import Split, split_of
from numhg.tasks import TASKS, Fields, only_slot

log = logging.getLogger(__name__)

_DEFAULT_BASES = {"masked-lm": "distilbert/distilroberta-base", "ranker": "shipped:base"}
_DEFAULT_BASE = "google/flan-t5-base"
_VALIDATION_ROWS = 96
_BAD_ROWS_NAMED = 3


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

    def write_manifest(
        self, seen: int, settings: dict[str, Any], prompt: str | None = None
    ) -> None:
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
    read: ReadOptions | None = None,
) -> Trained:
    """Train a model for `task` into the folder `output`. The same call again resumes it."""
    check_choice("task", task, get_args(TrainedTask))
    options, output = options or TrainOptions(), Path(output)
    needs = ("news", "masked headline", "ans") if task == "ranker" else TASKS[task].needs
    with open_source(data, read) as source:
        parts, digest = _split(_rows(source, needs), options.split), source.digest()
    base_task = "headline" if task == "ranker" else task
    base = named(options.base or _DEFAULT_BASES.get(task, _DEFAULT_BASE), base_task)
    if base.manifest and base.manifest.task != base_task:
        raise ModelError(
            f"{base.name} is a {base.manifest.task} model, "
            f"and --base needs a {base_task} model or a plain checkpoint"
        )
    _check_output(output, base)
    run = _Run(task, parts, base, output, options, digest, _command(task, data, options))
    return _train_ranker(run) if task == "ranker" else _train_network(run)


def _rows(source: Source, needs: Sequence[str]) -> list[Fields]:
    rows, bad = [], []
    for record in source.records(
        needs, [name for name in ("news", "calculation") if name not in needs]
    ):
        try:
            row = {name: record.get(name) for name in record.names}
            row |= {name: record.require(name) for name in needs}
            if "masked headline" in row:
                only_slot(row["masked headline"])
            rows.append(row)
        except InputError as error:
            bad.append(f"row {record.number}: {error}")
    if bad:
        log.warning("%d rows are left out. %s", len(bad), "; ".join(bad[:_BAD_ROWS_NAMED]))
    return list(rows)


def _split(rows: list[Fields], held_out: bool) -> dict[Split, list[Fields]]:
    parts: dict[Split, list[Fields]] = {"fit": [], "stack": [], "tune": []}
    for row in rows:
        parts[split_of(row.get("news") or row["calculation"]) if held_out else "fit"].append(row)
    if not parts["fit"]:
        raise InputError("no usable row is left to train on: give more rows, or --no-split")
    return parts


def _check_output(output: Path, base: ModelFolder) -> None:
    if output.exists() and output.samefile(base.path):
        raise InputError(f"the output {output} is the base model too: choose another folder")
    ours = (MANIFEST, CHECKPOINT, Path(CHECKPOINT).with_suffix(".partial").name)
    if output.is_file() or (
        output.is_dir()
        and any(output.iterdir())
        and not any((output / name).exists() for name in ours)
    ):
        raise InputError(f"{output} holds other files: choose a new or empty folder")
    output.mkdir(parents=True, exist_ok=True)


def _command(task: str, data: str | Path, options: TrainOptions) -> str:
    """The command that makes this model. Paths are cut short, because folders get shared."""
    words = ["numhg", "train", task, Path(data).name, "-o", "DIR"]
    defaults = asdict(TrainOptions())
    for name, value in asdict(options).items():
        if value != defaults[name] and name != "checkpoint_minutes":
            value = Path(value).name if name == "base" and Path(value).is_dir() else value
            flag = f"--{'no-' * (value is False)}{name.replace('_', '-')}"
            words += [flag] if isinstance(value, bool) else [flag, str(value)]
    return shlex.join(words)


def _train_network(run: _Run) -> Trained:
    from mhnhg.trainer import fit

    model, earlier = Model(run.task, run.base, run.options.device), run.base.manifest
    window = (model.tokenizer, run.options.article_tokens)

    def examples(rows: list[Fields]) -> list[tuple[str, str]]:
        pairs = []
        for row in rows:
            try:
                pairs.append(TASKS[run.task].example(model.prompt, row, *window))
            except FormulaError as error:
                log.warning("The formula %s is left out: %s", row["calculation"], error)
        return pairs

    rows = run.parts["fit"]
    data = examples(rows), examples(run.parts["tune"][:_VALIDATION_ROWS])
    outcome = fit(run.base, *data, run.output, run.options, masked_lm=run.task == "masked-lm")
    seen = outcome.examples_seen + (earlier.examples_seen if earlier else 0)
    settings: dict[str, Any] = {"minutes": round(outcome.minutes, 1)}
    settings["validation_loss"] = outcome.validation_loss
    if run.task == "headline":
        settings["title_case"] = sum(is_title_case(row["headline"]) for row in rows) > len(rows) / 2
    if earlier:
        settings["continued_from"] = [*earlier.settings.get("continued_from", []), earlier.command]
    if outcome.is_main_process:
        run.write_manifest(seen, settings, model.prompt)
    return Trained(run.output, seen, outcome.validation_loss)


def _train_ranker(run: _Run) -> Trained:
    from numhg.blanks.fitting import Labelled, fit_blend, fit_trees, questions

    def labelled(row: Fields) -> Labelled:
        slot = only_slot(row["masked headline"])
        return Labelled(read_article(row["news"]), slot, row["ans"].strip())

    fit, stack = ([labelled(row) for row in run.parts[split]] for split in ("fit", "stack"))
    seed = run.options.seed
    asked = questions(fit, seed)
    ranker = fit_trees(asked, seed)
    weights = fit_blend(ranker, Model("headline", run.base, run.options.device), stack)
    if stack:  # The blend has had its unseen rows, so the trees may now learn from them too.
        ranker = fit_trees(asked + questions(stack, seed), seed)
    ranker.save(run.output)
    run.write_manifest(len(fit) + len(stack), {"blend": weights})
    return Trained(run.output, len(fit) + len(stack), None)
