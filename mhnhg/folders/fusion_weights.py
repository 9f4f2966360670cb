"""MH-NHG's own weights, which lie beside its T5's."""

from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import nn

from calc.errors import ModelError
from mhnhg.folders.folder import FUSION, ModelFolder


def save_fusion(network: nn.Module, folder: Path) -> None:
    save_file(
        {name: w.detach().half() for name, w in _fusion_weights(network).items()}, folder / FUSION
    )


def load_fusion(network: nn.Module, folder: ModelFolder) -> None:
    try:
        saved = load_file(folder.path / FUSION)
        for name, weight in _fusion_weights(network).items():
            weight.data.copy_(saved[name])
    except (OSError, KeyError, RuntimeError, SafetensorError) as error:
        raise ModelError(f"the model {folder.name} cannot be loaded: {error}") from error


def _fusion_weights(network: nn.Module) -> dict[str, nn.Parameter]:
    return {name: w for name, w in network.named_parameters() if not name.startswith("t5.")}
