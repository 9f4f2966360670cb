"""Writing weight files atomically, and saving and loading MH-NHG's own weights."""

from pathlib import Path
from uuid import uuid4

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from calc.errors import ModelError
from mhnhg.folders.folder import FUSION, ModelFolder


def save_tensors(tensors: dict[str, Tensor], path: Path, metadata: dict[str, str]) -> None:
    """Write a safetensors file, which appears only once it is complete."""
    temporary = path.with_suffix(".partial")
    try:
        save_file(tensors, temporary, metadata)
    except SafetensorError as error:
        raise OSError(f"{path} cannot be written: {error}") from error
    publish(temporary, path)


def publish(temporary: Path, path: Path) -> None:
    """Move a file into place with the user's usual permissions, which safetensors ignores."""
    blank = temporary.with_name(f".{uuid4().hex}")
    blank.touch()  # Asking for the umask would change it, for every thread.
    temporary.chmod(blank.stat().st_mode)
    blank.unlink()
    temporary.replace(path)


def save_fusion(network: nn.Module, folder: Path) -> None:
    """Save MH-NHG's own weights, without T5's."""
    save_file(
        {name: w.detach().half() for name, w in _fusion_weights(network).items()}, folder / FUSION
    )


def load_fusion(network: nn.Module, folder: ModelFolder) -> None:
    """Load MH-NHG's own weights into `network`."""
    try:
        saved = load_file(folder.path / FUSION)
        for name, weight in _fusion_weights(network).items():
            weight.data.copy_(saved[name])
    except (OSError, KeyError, RuntimeError, SafetensorError) as error:
        raise ModelError(f"the model {folder.name} cannot be loaded: {error}") from error


def _fusion_weights(network: nn.Module) -> dict[str, nn.Parameter]:
    return {name: w for name, w in network.named_parameters() if not name.startswith("t5.")}
