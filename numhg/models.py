"""Which model serves each task: the shipped one, or one that the user names."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from calc.errors import ModelError
from mhnhg.folder import ModelFolder, resolve
from numhg.options import WEIGHTS, ModelOptions
from numhg.tasks import TASKS

if TYPE_CHECKING:
    from mhnhg.beams import Beams

_SHIPPED = "shipped:"


def shipped(task: str, size: str) -> ModelFolder:
    path = WEIGHTS / ("ranker" if task == "ranker" else f"{task}-{size}")
    if not path.is_dir():
        raise ModelError(
            f"no {task} model of size {size} ships with numhg: make one with "
            f"`numhg train {task} DATA -o DIR`, and pass it with --model DIR"
        )
    return resolve(path)


def named(name: str | Path, task: str) -> ModelFolder:
    """A folder, a hub id, or `shipped:SIZE` for the shipped model of `task`."""
    is_shipped = str(name).startswith(_SHIPPED)
    return shipped(task, str(name).removeprefix(_SHIPPED)) if is_shipped else resolve(name)


def choose_models(options: ModelOptions, tasks: Sequence[str]) -> dict[str, ModelFolder]:
    """A folder for each of `tasks`. A plain checkpoint serves the first, which is the main one."""
    chosen: dict[str, ModelFolder] = {}
    for name in options.models:
        folder = named(name, tasks[0])
        task = folder.manifest.task if folder.manifest else tasks[0]
        if task not in tasks or (task == "ranker" and not folder.manifest):
            kind = f"a {task} model" if folder.manifest else "a plain checkpoint"
            raise ModelError(f"{name} is {kind}, and this method uses: {', '.join(tasks)}")
        if task in chosen:
            raise ModelError(f"{chosen[task].name} and {name} are both {task} models: give one")
        chosen[task] = folder
    return {task: chosen.get(task) or shipped(task, options.size) for task in tasks}


class Model:
    """A neural model for one task. Each part is loaded when it is first used."""

    def __init__(self, task: str, folder: ModelFolder, device: str, int8: bool = True) -> None:
        self.task, self.folder, self.device, self.int8 = task, folder, device, int8
        manifest = folder.manifest
        self.prompt = (manifest and manifest.prompt) or TASKS[task].prompt
        self.settings = manifest.settings if manifest else {}

    @cached_property
    def tokenizer(self) -> Any:
        from mhnhg.loading import load_tokenizer

        return load_tokenizer(self.folder)

    @cached_property
    def network(self) -> Any:
        from mhnhg.loading import choose_device, load_network

        return load_network(self.folder, choose_device(self.device), self.task == "masked-lm")

    @cached_property
    def beams(self) -> Beams:
        from mhnhg.beams import open_beams

        return open_beams(self.folder, self.tokenizer, self.device, self.int8)
