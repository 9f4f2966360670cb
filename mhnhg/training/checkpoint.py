"""A training run's state in one safetensors file, which is replaced atomically."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file

from calc.errors import InputError, ModelError
from mhnhg.folders.manifest import Progress
from mhnhg.folders.migrations import upgraded_checkpoint
from mhnhg.folders.weight_files import save_tensors

log = logging.getLogger(__name__)

FORMAT_VERSION = 3


@dataclass(frozen=True)
class DataDigests:
    """Digests of the data files.

    A later release may make different examples from the same files.
    """

    data: str = ""
    validation: str | None = None
    """The digest of the user's own validation rows, if any were given."""


def stored_state(path: Path) -> dict[str, Any]:
    """Read the recipe and the progress from a checkpoint."""
    with _reading(path), safe_open(path, "pt") as file:
        state = dict(json.loads(file.metadata()["state"]))
        if state["format_version"] > FORMAT_VERSION:
            raise ModelError(f"{path} was written by a newer numhg: upgrade numhg")
        return upgraded_checkpoint(state, file.keys())


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{path} is damaged ({error}): delete it to start over") from error


@dataclass(frozen=True)
class Checkpoint:
    """A run's weights and optimizer state. `recipe` is what must match for the run to resume."""

    path: Path
    recipe: dict[str, Any]
    weights: dict[str, torch.nn.Parameter]
    optimizer: torch.optim.Optimizer

    def save(self, progress: Progress, **notes: float) -> None:
        """Write the checkpoint."""
        tensors = {f"weight/{name}": weight.detach() for name, weight in self.weights.items()}
        for name, weight in self.weights.items():
            tensors |= {f"{key}/{name}": v for key, v in self.optimizer.state[weight].items()}
        state = {"format_version": FORMAT_VERSION, "recipe": self.recipe, **asdict(progress)}
        save_tensors(tensors, self.path, {"state": json.dumps(state | notes)})

    def restore(self) -> Progress | None:
        """Load the saved state, if there is any, and return its progress."""
        if not self.path.exists():
            return None
        state = stored_state(self.path)
        with _reading(self.path):
            tensors = load_file(self.path)
        stored = state["recipe"]
        if changed := [key for key, was in stored.items() if self.recipe.get(key, was) != was]:
            raise InputError(
                f"{self.path} belongs to a run with other settings ({', '.join(changed)}): "
                "repeat that run's command, or choose another output folder"
            )
        if notice := state.get("notice"):
            log.warning("%s", notice)
        for label, tensor in tensors.items():
            key, name = label.split("/", 1)
            weight = self.weights[name]
            if key == "weight":
                weight.data.copy_(tensor)
            else:
                placed = tensor if key == "step" else tensor.to(weight.device)
                self.optimizer.state[weight][key] = placed.clone()
        return Progress(state["steps"], state["examples"], state["seconds"], state["skipped"])
