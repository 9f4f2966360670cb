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
    made: dict[str, Any] = {
        "task": task,
        "data_sha256": digest,
        "command": _command(task, data, options),
    }
    if task == "ranker":
        return _train_ranker(parts, base, output, options, made)
    return _train_network(parts, base, output, options, made)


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
            words += (
                ["--no-split"] if name == "split" else [f"--{name.replace('_', '-')}", str(value)]
            )
    return shlex.join(words)


def _train_network(
    parts: dict[Split, list[Fields]],
    base: ModelFolder,
    output: Path,
    options: TrainOptions,
    made: dict[str, Any],
) -> Trained:
    from mhnhg.trainer import fit

    task = made["task"]
    model = Model(task, base, options.device)

    def examples(rows: list[Fields]) -> list[tuple[str, str]]:
        pairs = []
        for row in rows:
            try:
                pairs.append(
                    TASKS[task].example(model.prompt, row, model.tokenizer, options.article_tokens)
                )
            except FormulaError as error:
                log.warning("The formula %s is left out: %s", row["calculation"], error)
        return pairs

    training, validation = examples(parts["fit"]), examples(parts["tune"][:_VALIDATION_ROWS])
    outcome = fit(base, training, validation, output, options, masked_lm=task == "masked-lm")
    seen = outcome.examples_seen + (base.manifest.examples_seen if base.manifest else 0)
    settings: dict[str, Any] = {
        "minutes": round(outcome.minutes, 1),
        "validation_loss": outcome.validation_loss,
    }
    if task == "headline":
        titled = sum(is_title_case(row["headline"]) for row in parts["fit"])
        settings["title_case"] = titled > len(parts["fit"]) / 2
    if base.manifest:
        settings["continued_from"] = [
            *base.manifest.settings.get("continued_from", []),
            base.manifest.command,
        ]
    full = base.base()
    name = full.name if full.revision else str(full.path.resolve())
    if outcome.is_main_process:
        Manifest(
            base_model=name,
            base_revision=full.revision,
            prompt=model.prompt,
            examples_seen=seen,
            settings=settings,
            **made,
        ).write(output)
    return Trained(output, seen, outcome.validation_loss)


def _train_ranker(
    parts: dict[Split, list[Fields]],
    base: ModelFolder,
    output: Path,
    options: TrainOptions,
    made: dict[str, Any],
) -> Trained:
    from numhg.blanks.fitting import Labelled, fit_blend, fit_trees, questions

    fit, stack = (
        [
            Labelled(
                read_article(row["news"]), only_slot(row["masked headline"]), row["ans"].strip()
            )
            for row in parts[split]
        ]
        for split in ("fit", "stack")
    )
    asked = questions(fit, options.seed)
    ranker = fit_trees(asked, options.seed)
    weights = fit_blend(ranker, Model("headline", base, options.device), stack)
    if stack:  # The blend has had its unseen rows, so the trees may now learn from them too.
        ranker = fit_trees(asked + questions(stack, options.seed), options.seed)
    ranker.save(output)
    seen = len(fit) + len(stack)
    Manifest(
        base_model=None,
        base_revision=None,
        prompt=None,
        examples_seen=seen,
        settings={"blend": weights},
        **made,
    ).write(output)
    return Trained(output, seen, None)
