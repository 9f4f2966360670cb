"""The train command's work: from labelled rows to a model folder."""

import json
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name

from calc.arguments import check_choice
from calc.errors import InputError, ModelError
from mhnhg.folders.folder import ModelFolder
from mhnhg.training.options import TrainOptions
from numhg.model_choice import named, writes_headlines
from numhg.models import check_prompt
from numhg.options import TREES, TrainedTask, options_of, path_of
from numhg.records.fields import ReadOptions
from numhg.training.labelled import digest_of_both, read_labelled, read_validation, report_split
from numhg.training.runs import Run, Trained, command_of, holding
from numhg.training.tasks import TASKS

_CUED_TRAINER = "networks.cued_headlines:train_cued"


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
    check_choice("task", task, TASKS)
    options, output = options_of(TrainOptions, options), path_of(output)
    with holding(output):
        spec, is_planner = TASKS[task], task == "planner"
        if validation and task in TREES:
            raise InputError(f"--validation is for networks, and a {task} is trees")
        if options.prompt is not None:
            check_prompt(task, options.prompt)
        is_cued = bool(options.rank or options.figures or (plain_voice and not is_planner))
        _check_extras(task, options, is_cued, bool(targets))

        needs = spec.needs + (("masked headline", "ans") if options.rivals else ())
        with_hypotheses = task == "mhnhg" or options.rank
        parts, digest = read_labelled(data, targets, needs, options.split, read, with_hypotheses)
        if options.rank and not any(json.loads(row["hypotheses"]) for row in parts["fit"]):
            raise InputError(
                "--rank needs rows with 'hypotheses': add them with `numhg hypotheses`"
            )
        report_split(parts, spec.learns_from if options.split else ("fit",))

        files = {"targets": targets, "validation": validation, "plain-voice": plain_voice}
        run = Run(task, output, options, digest, command_of(task, data, options, **files))
        if plain_voice:
            holds_out = options.split and not is_planner
            plain, its_digest = read_labelled(plain_voice, None, needs, holds_out, read, False)
            digest = digest_of_both(digest, its_digest)
            run = replace(run, plain_rows=plain["fit"], data_sha256=digest)
        if validation:
            parts["tune"], digest = read_validation(validation, spec.needs, parts, read)
            run = replace(run, validation_sha256=digest)
        if not (base := run.so_far()):
            run.check_output(base := _base(task, options))
        trainer = _CUED_TRAINER if is_cued else spec.trainer
        trained: Trained = resolve_name(f"numhg.training.{trainer}")(run, base, parts)
        return trained


def _check_extras(task: str, options: TrainOptions, is_cued: bool, has_targets: bool) -> None:
    """Refuse extra training signals that do not go with the task, or with one another."""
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
    base = named(options.base or TASKS[task].default_base, base_task)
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
