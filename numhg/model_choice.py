"""Which model folders a job needs: the shipped ones, or those that the user names."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from calc.errors import ModelError
from mhnhg.folders.folder import ModelFolder, resolve
from numhg.options import TREES, WEIGHTS, BlankOptions, GenerateOptions, Size, VerifyOptions

MethodOptions = BlankOptions | GenerateOptions | VerifyOptions

_SHIPPED = "shipped:"
# The tasks of the models that each method can use. A plain checkpoint serves the first.
_TASKS = {
    (BlankOptions, "ranked"): ("headline", "formula", "reader", "ranker"),
    (BlankOptions, "two-step"): ("formula", "ranker"),
    (BlankOptions, "two-step-neural"): ("formula", "value", "ranker"),
    (BlankOptions, "one-step"): ("answer", "ranker"),
    (BlankOptions, "masked-lm"): ("masked-lm", "ranker"),
    (GenerateOptions, "mhnhg"): ("headline", "mhnhg", "ranker", "planner", "reader"),
    (GenerateOptions, "base"): ("headline", "ranker", "planner", "reader"),
    (GenerateOptions, "fusion"): ("headline", "mhnhg"),
    (GenerateOptions, "plain"): ("headline",),
    (VerifyOptions, "ranked"): ("headline", "ranker", "reader"),
    (VerifyOptions, "symbolic"): ("ranker",),
}


def tasks_of(options: MethodOptions) -> tuple[str, ...]:
    """Return the tasks of the models that a job with these options can be given."""
    job = next(job for job, _ in _TASKS if isinstance(options, job))
    return _TASKS[job, options.method or "mhnhg"]


def blank_models(options: BlankOptions) -> dict[str, ModelFolder]:
    """Return the folders for `blank`, by task.

    A user's own headline model runs without the shipped formula model, whose base is a download.
    """
    folders = _choose(options.models, options.size, _TASKS[BlankOptions, options.method])
    if options.method == "ranked":
        given = _given_tasks(options)
        is_wanted = "formula" in given or "headline" not in given
        if not (is_wanted and folders["ranker"].settings.joint_blend):
            del folders["formula"]
    return folders


def generate_models(options: GenerateOptions) -> dict[str, ModelFolder]:
    """Return the folders for `generate`, by task.

    An MH-NHG model that holds a headline model needs no other, unless the user names one.
    """
    names, method = options.models, options.method
    given = set() if method == "plain" else _given_tasks(options)
    method = method or ("base" if "headline" in given and "mhnhg" not in given else "mhnhg")
    if method == "fusion" and "mhnhg" not in given:
        names = (*names, f"{_SHIPPED}fusion-{options.size}")
    folders = _choose(names, options.size, _TASKS[GenerateOptions, method], method == "plain")
    if method == "mhnhg" and "headline" not in given and writes_headlines(folders["mhnhg"]):
        del folders["headline"]
    return folders


def verify_models(options: VerifyOptions) -> dict[str, ModelFolder]:
    """Return the folders for `verify`, by task. A headline model takes part only if it is named."""
    unwanted = {"headline"} - _given_tasks(options)
    tasks = [task for task in _TASKS[VerifyOptions, options.method] if task not in unwanted]
    return _choose(options.models, options.size, tasks)


def _given_tasks(options: MethodOptions) -> set[str]:
    return set(map(task_of, options.models))


def _choose(
    names: Sequence[str | Path], size: Size, tasks: Sequence[str], any_kind: bool = False
) -> dict[str, ModelFolder]:
    """Return a folder for each task: the named model that serves it, or else the shipped one."""
    chosen: dict[str, ModelFolder] = {}
    for name in names:
        folder = named(name, tasks[0], any_kind)
        task = folder.task or tasks[0]
        if task not in tasks or (task in TREES and not folder.task):
            kind = f"a {task} model" if folder.task else "a plain checkpoint"
            raise ModelError(f"{name} is {kind}, and this method uses: {', '.join(tasks)}")
        if task in chosen:
            raise ModelError(f"{chosen[task].name} and {name} are both {task} models: give one")
        chosen[task] = folder
    return {task: chosen.get(task) or shipped(task, size) for task in tasks}


def shipped(task: str, size: str) -> ModelFolder:
    """Open the shipped model of a task.

    A model that serves both sizes has no size in its name.
    """
    for folder in (WEIGHTS / f"{task}-{size}", WEIGHTS / task):
        if folder.is_dir():
            return resolve(folder)
    command = "mhnhg --setting paper" if task == "fusion" else task
    raise ModelError(
        f"no {task} model of size {size} ships with numhg: make one with "
        f"`numhg train {command} DATA -o DIR`, and pass it with --model DIR"
    )


def named(name: str | Path, task: str, any_kind: bool = False) -> ModelFolder:
    """Open a folder, a hub id, or a shipped model.

    `shipped:SIZE` is the model of `task`. `shipped:TASK-SIZE` names any other, and the size may
    be left out for a model that serves both sizes, as in `shipped:reader`.
    """
    if not str(name).startswith(_SHIPPED):
        return resolve(name, needs_t5=not any_kind and task not in ("masked-lm", "reader"))
    short = str(name).removeprefix(_SHIPPED)
    other, _, size = short.rpartition("-")
    if size in get_args(Size):
        return shipped(other or task, size)
    if short not in (known := sorted(path.name for path in WEIGHTS.iterdir() if path.is_dir())):
        names = ", ".join(_SHIPPED + known_name for known_name in known)
        raise ModelError(f"there is no model {name}; the shipped models are {names}")
    return resolve(WEIGHTS / short)


def task_of(name: str | Path) -> str:
    """Return what a model was trained for. A plain checkpoint counts as a headline model."""
    return named(name, "headline").task or "headline"


def writes_headlines(folder: ModelFolder) -> bool:
    """Return whether a model can write headlines alone, as a `shared` MH-NHG model can."""
    return folder.task in (None, "headline") or folder.settings.setting == "shared"
