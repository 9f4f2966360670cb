"""The train command's work: from labelled rows to a model folder."""

import json
from dataclasses import replace
from pathlib import Path
from typing import get_args

from calc.errors import InputError, ModelError
from mhnhg.folders.folder import ModelFolder
from mhnhg.training.options import TrainOptions
from numhg.models import TREES, check_prompt, named, writes_headlines
from numhg.options import TrainedTask, check_choice, options_of, path_of
from numhg.records.fields import ReadOptions
from numhg.training.labelled import digest_of_both, read_labelled, read_validation, report_split
from numhg.training.runs import Run, Trained, command_of, holding
from numhg.training.splits import Split
from numhg.training.tasks import TASKS, Fields

_DEFAULT_BASES = {
    "masked-lm": "distilbert/distilroberta-base",
    "mhnhg": "shipped:headline-base",
    "ranker": "shipped:base",
    "planner": "shipped:base",
    "reader": "shipped:base",
}
_NEEDS = {
    "ranker": ("news", "masked headline", "ans"),
    "planner": ("news", "headline"),
    "reader": ("news", "headline", "supported"),
}
_LEARNED_FROM: dict[str, tuple[Split, ...]] = {
    "mhnhg": ("stack",),
    **dict.fromkeys(TREES, ("fit", "stack")),
}
_DEFAULT_BASE = "google/flan-t5-base"


def train(
    task: TrainedTask,
    data: str | Path,
    output: str | Path,
    options: TrainOptions | None = None,
    *,
    targets: str | Path | None = None,
    validation: str | Path | None = None,
    plain_voice: str | Path | None = None,
    read: ReadOptions | None = None,
) -> Trained:
    """Train a model for `task` into the folder `output`. The same call again resumes it.

    With `targets`, a file of headlines one a line, `data` holds their articles one a line.
    With `validation`, a file of rows, the weights that have the lowest loss on it are kept.
    With `plain_voice`, a file of rows, a headline model also learns to write as their headlines do,
    and a planner learns from them how to choose for `style="sentence"`.
    """
    check_choice("task", task, get_args(TrainedTask))
    options, output = options_of(TrainOptions, options), path_of(output)
    with holding(output):
        return _train(task, data, output, options, targets, validation, plain_voice, read)


def _train(
    task: TrainedTask,
    data: str | Path,
    output: Path,
    options: TrainOptions,
    targets: str | Path | None,
    validation: str | Path | None,
    plain_voice: str | Path | None,
    read: ReadOptions | None,
) -> Trained:
    needs = validation_needs = _NEEDS.get(task) or TASKS[task].needs
    if validation and task in TREES:
        raise InputError(f"--validation is for networks, and a {task} is trees")
    if options.prompt is not None:
        check_prompt(task, options.prompt)
    is_cued = bool(options.rank or options.figures or (plain_voice and task != "planner"))
    _check_extras(task, options, is_cued, bool(targets))
    if options.rivals:
        needs += ("masked headline", "ans")
    with_hypotheses = task == "mhnhg" or options.rank
    parts, digest = read_labelled(data, targets, needs, options.split, read, with_hypotheses)
    if options.rank and not any(json.loads(row["hypotheses"]) for row in parts["fit"]):
        raise InputError("--rank needs rows with 'hypotheses': add them with `numhg hypotheses`")
    report_split(parts, _LEARNED_FROM.get(task, ("fit",)) if options.split else ("fit",))
    plain_rows: list[Fields] = []
    if plain_voice:
        holds_out = options.split and task != "planner"
        plain, its_digest = read_labelled(plain_voice, None, needs, holds_out, read, False)
        plain_rows, digest = plain["fit"], digest_of_both(digest, its_digest)
    files = {"targets": targets, "validation": validation, "plain-voice": plain_voice}
    command = command_of(task, data, options, **files)
    run = Run(task, output, options, digest, command)
    if validation:
        parts["tune"], digest = read_validation(validation, validation_needs, parts, read)
        run = replace(run, validation_sha256=digest)
    if not (base := run.so_far()):
        run.check_output(base := _base(task, options))
    if task == "ranker":
        from numhg.training.trees.ranker import train_ranker

        return train_ranker(run, base, parts)
    if task == "planner":
        from numhg.training.trees.planner import train_planner

        return train_planner(run, base, parts, plain_rows)
    if task == "reader":
        from numhg.training.networks.reader import train_reader

        return train_reader(run, base, parts)
    if task == "mhnhg":
        from numhg.training.networks.multi_hypothesis import train_mhnhg

        return train_mhnhg(run, base, parts)
    if is_cued:
        from numhg.training.networks.cued_headlines import train_cued

        return train_cued(run, base, parts, plain_rows)
    from numhg.training.networks.language_models import train_language_model

    return train_language_model(run, base, parts)


def _check_extras(task: str, options: TrainOptions, is_cued: bool, has_targets: bool) -> None:
    """What a headline model can learn beside its headlines."""
    cued = "--rank, --figures and --plain-voice"
    if task != "headline" and (options.rivals or is_cued):
        flags = "--rivals is" if options.rivals else f"{cued} are"
        raise InputError(f"{flags} for training a headline model, not a {task} one")
    if options.rivals and is_cued:
        raise InputError(f"--rivals takes a run of its own, without {cued}")
    if options.rivals and has_targets:
        raise InputError("--rivals needs rows with 'masked headline' and 'ans', not --targets")


def _base(task: str, options: TrainOptions) -> ModelFolder:
    base_task = "headline" if task in TREES else task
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
    return base
