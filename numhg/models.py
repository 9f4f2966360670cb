"""Which model serves each task: the shipped one, or one that the user names."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast, get_args

from calc.errors import InputError, ModelError, expect
from mhnhg.folders.folder import ModelFolder, resolve
from numhg.options import WEIGHTS, JobOptions, ModelOptions, Size

if TYPE_CHECKING:
    from mhnhg.entailment.network import Entailment
    from mhnhg.folders.transformers_types import Network
    from mhnhg.model.joint_inference import Fuser
    from mhnhg.model.voting import Voting
    from mhnhg.runtime.t5 import Runtime
    from mhnhg.search.any_model import AnySearcher
    from mhnhg.search.engine import Searcher
    from mhnhg.text.tokenizer import Tokenizer

TREES = ("ranker", "planner")
"""The tasks whose models are no networks."""
Loaded = TypeVar("Loaded")
_SHIPPED = "shipped:"
_FIELD = re.compile(r"\{\w+\}")
# For a plain checkpoint. A trained model's own is in its manifest.
_PROMPTS = {
    **dict.fromkeys(("headline", "mhnhg"), "Write a headline: {article}"),
    "formula": "Write the formula for the missing number: {headline} Article: {article}",
    "value": "Calculate: {formula}",
    "answer": "Write the missing number: {headline} Article: {article}",
    "masked-lm": "{headline}. {article}",
    "reader": "{article}",
}


def check_prompt(task: str, prompt: str) -> None:
    """Refuse a user's prompt unless it has just the fields of the task's own."""
    if task in (*TREES, "mhnhg", "reader"):
        raise InputError(f"--prompt is for a language model, and not for a {task} one")
    fields = _FIELD.findall(_PROMPTS[task])
    if sorted(_FIELD.findall(prompt)) != sorted(fields) or re.search(
        "[{}]", _FIELD.sub("", prompt)
    ):
        raise InputError(f"a {task} prompt needs {' and '.join(fields)} once, and no other braces")


def shipped(task: str, size: str) -> ModelFolder:
    """Open the shipped model of a task. One that serves both sizes has no size in its name."""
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


def task_of(name: str | Path, main: str) -> str:
    """A plain checkpoint serves the `main` task."""
    return named(name, main).task or main


def writes_headlines(folder: ModelFolder) -> bool:
    """An MH-NHG model of the `shared` setting holds the headline model that it was built on."""
    return folder.task in (None, "headline") or folder.settings.setting == "shared"


def choose_models(
    options: JobOptions, tasks: Sequence[str], any_kind: bool = False
) -> dict[str, ModelFolder]:
    """A folder for each of `tasks`. A plain checkpoint serves the first, which is the main one."""
    chosen: dict[str, ModelFolder] = {}
    for name in options.models:
        folder = named(name, tasks[0], any_kind)
        task = folder.task or tasks[0]
        if task not in tasks or (task in TREES and not folder.task):
            kind = f"a {task} model" if folder.task else "a plain checkpoint"
            raise ModelError(f"{name} is {kind}, and this method uses: {', '.join(tasks)}")
        if task in chosen:
            raise ModelError(f"{chosen[task].name} and {name} are both {task} models: give one")
        chosen[task] = folder
    return {task: chosen.get(task) or shipped(task, options.size) for task in tasks}


class ModelStore:
    """Jobs that are given one store load each model once between them. Use them in one thread."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, Any] = {}
        self.t5s: dict[Hashable, Runtime] = {}
        """Apart, so that a model need not refer to its store, and is freed as soon as that is."""

    def once(self, key: Hashable, load: Callable[[], Loaded]) -> Loaded:
        if key not in self._kept:
            self._kept[key] = load()
        return cast(Loaded, self._kept[key])

    def networks(
        self, folders: Mapping[str, ModelFolder], options: ModelOptions
    ) -> dict[str, Model]:
        """For each task but those of trees."""
        return {
            task: self.once(
                (task, folder.path, options.device, options.int8),
                partial(Model, task, folder, options.device, options.int8, self),
            )
            for task, folder in folders.items()
            if task not in TREES
        }


def store_of(given: ModelStore | None) -> ModelStore:
    expect("the store", given, ModelStore | None)
    return given or ModelStore()


class Model:
    """A neural model for one task. Each part is loaded when it is first used."""

    def __init__(
        self,
        task: str,
        folder: ModelFolder,
        device: str,
        int8: bool = True,
        store: ModelStore | None = None,
        prompt: str | None = None,
    ) -> None:
        self.task, self.folder, self.device, self.int8 = task, folder, device, int8
        self.prompt = prompt or (folder.manifest and folder.manifest.prompt) or _PROMPTS[task]
        self._networks = (store or ModelStore()).t5s

    @property
    def name(self) -> str:
        """What its hypotheses are credited to. A shipped MH-NHG writes with its headline model."""
        folder = self.folder
        return (
            Path(folder.settings.adapter_folder or folder.name).name or folder.path.resolve().name
        )

    @cached_property
    def tokenizer(self) -> Tokenizer:
        if self.task == "masked-lm":  # It runs in transformers anyway.
            from mhnhg.folders.transformers_models import load_tokenizer

            return load_tokenizer(self.folder)
        from mhnhg.folders.quick_tokenizer import quick_tokenizer

        return quick_tokenizer(self.folder, decodes=self.task != "reader")

    @cached_property
    def network(self) -> Runtime:
        from mhnhg.devices import choose_device
        from mhnhg.runtime.from_folder import load_t5

        # A shipped MH-NHG has its headline model's adapter, and so the same T5.
        key = self.folder.adapter_path.resolve(), self.device, self.int8
        if key not in self._networks:
            self._networks[key] = load_t5(self.folder, choose_device(self.device), self.int8)
        return self._networks[key]

    @cached_property
    def masked_lm(self) -> Network:
        from mhnhg.devices import choose_device
        from mhnhg.runtime.from_folder import load_masked_lm

        return load_masked_lm(self.folder, choose_device(self.device))

    @cached_property
    def entailment(self) -> Entailment:
        from mhnhg.devices import choose_device
        from mhnhg.entailment.export import load_entailment

        return load_entailment(self.folder, choose_device(self.device), self.int8)

    @cached_property
    def searcher(self) -> Searcher:
        from mhnhg.search.engine import Searcher

        return Searcher(self.network, self.tokenizer)

    @cached_property
    def any_searcher(self) -> AnySearcher:
        from mhnhg.devices import choose_device
        from mhnhg.search.any_model import AnySearcher

        return AnySearcher(self.folder, choose_device(self.device))

    @cached_property
    def fuser(self) -> Fuser:
        from mhnhg.model.joint_inference import Fuser

        return Fuser(self.folder, self.searcher)

    @cached_property
    def voting(self) -> Voting:
        from mhnhg.folders.weight_files import load_fusion
        from mhnhg.model.voting import Voting

        load_fusion(voting := Voting(len(self.network.encoder.gains)), self.folder)
        return voting.requires_grad_(False).to(self.network.device)
