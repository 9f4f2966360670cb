"""Neural models that load when they are first used, and the store through which jobs share them.

The imports inside functions keep torch and transformers out of commands that need neither.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from calc.arguments import expect
from calc.errors import InputError
from mhnhg.folders.folder import ModelFolder
from numhg.options import TREES, ModelOptions

if TYPE_CHECKING:
    import torch

    from mhnhg.entailment.network import Entailment
    from mhnhg.folders.transformers_types import Network
    from mhnhg.model.joint_inference import Fuser
    from mhnhg.model.voting import Voting
    from mhnhg.runtime.t5 import Runtime
    from mhnhg.search.any_model import AnySearcher
    from mhnhg.search.engine import Searcher
    from mhnhg.text.tokenizer import Tokenizer

Loaded = TypeVar("Loaded")
_FIELD = re.compile(r"\{\w+\}")
# The default prompts. A trained model's prompt is in its manifest.
_PROMPTS = {
    **dict.fromkeys(("headline", "mhnhg"), "Write a headline: {article}"),
    "formula": "Write the formula for the missing number: {headline} Article: {article}",
    "value": "Calculate: {formula}",
    "answer": "Write the missing number: {headline} Article: {article}",
    "masked-lm": "{headline}. {article}",
    "reader": "{article}",
}


def check_prompt(task: str, prompt: str) -> None:
    """Refuse a user's prompt unless it has exactly the fields of the task's default prompt."""
    if task in (*TREES, "mhnhg", "reader"):
        raise InputError(f"--prompt is for a language model, and not for a {task} one")
    fields = _FIELD.findall(_PROMPTS[task])
    if sorted(_FIELD.findall(prompt)) != sorted(fields) or re.search(
        "[{}]", _FIELD.sub("", prompt)
    ):
        raise InputError(f"a {task} prompt needs {' and '.join(fields)} once, and no other braces")


class ModelStore:
    """A cache of loaded models, which several jobs can share. Use those jobs from one thread."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, Any] = {}
        self.t5s: dict[Hashable, Runtime] = {}
        """Models refer to this dictionary and not to the store, to avoid a reference cycle."""

    def once(self, key: Hashable, load: Callable[[], Loaded]) -> Loaded:
        """Return the object that is stored under `key`, and call `load` if there is none."""
        if key not in self._kept:
            self._kept[key] = load()
        return cast(Loaded, self._kept[key])

    def model(self, task: str, folder: ModelFolder, options: ModelOptions) -> Model:
        """Return the neural model in a folder."""
        load = partial(Model, task, folder, options.device, options.int8, self)
        return self.once((task, folder.path, options.device, options.int8), load)

    def networks(
        self, folders: Mapping[str, ModelFolder], options: ModelOptions
    ) -> dict[str, Model]:
        """Return the neural models among a job's folders, by task."""
        return {
            t: self.model(t, folder, options) for t, folder in folders.items() if t not in TREES
        }


def store_of(given: ModelStore | None) -> ModelStore:
    """Return the store that a job was given, or a new one."""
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
        """The name that the model's hypotheses carry.

        For a shipped MH-NHG, its headline model's.
        """
        folder = self.folder
        return (
            Path(folder.settings.adapter_folder or folder.name).name or folder.path.resolve().name
        )

    @property
    def _device(self) -> torch.device:
        from mhnhg.devices import choose_device

        return choose_device(self.device)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """The model's tokenizer."""
        if self.task == "masked-lm":  # It runs in transformers anyway.
            from mhnhg.folders.transformers_models import load_tokenizer

            return load_tokenizer(self.folder)
        from mhnhg.folders.quick_tokenizer import quick_tokenizer

        return quick_tokenizer(self.folder, decodes=self.task != "reader")

    @cached_property
    def network(self) -> Runtime:
        """The model as a T5 for inference."""
        from mhnhg.runtime.from_folder import load_t5

        # A shipped MH-NHG has its headline model's adapter, and so the same T5.
        key = self.folder.adapter_path.resolve(), self.device, self.int8
        if key not in self._networks:
            self._networks[key] = load_t5(self.folder, self._device, self.int8)
        return self._networks[key]

    @cached_property
    def masked_lm(self) -> Network:
        """The model as a masked language model."""
        from mhnhg.runtime.from_folder import load_masked_lm

        return load_masked_lm(self.folder, self._device, self.int8)

    @cached_property
    def entailment(self) -> Entailment:
        """The model as an entailment classifier."""
        from mhnhg.entailment.export import load_entailment

        return load_entailment(self.folder, self._device, self.int8)

    @cached_property
    def searcher(self) -> Searcher:
        """Runs searches with the model's T5."""
        from mhnhg.search.engine import Searcher

        return Searcher(self.network, self.tokenizer)

    @cached_property
    def any_searcher(self) -> AnySearcher:
        """Runs beam search with an encoder-decoder that is not a T5."""
        from mhnhg.search.any_model import AnySearcher

        return AnySearcher(self.folder, self._device)

    @cached_property
    def fuser(self) -> Fuser:
        """Runs the model's joint MH-NHG network."""
        from mhnhg.model.joint_inference import Fuser

        return Fuser(self.folder, self.searcher)

    @cached_property
    def voting(self) -> Voting:
        """The model's MH-NHG voting network."""
        from mhnhg.folders.weight_files import load_fusion
        from mhnhg.model.voting import Voting

        load_fusion(voting := Voting(len(self.network.encoder.gains)), self.folder)
        return voting.requires_grad_(False).to(self.network.device)
