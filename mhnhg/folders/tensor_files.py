"""Writing weights so that they appear whole, and with the user's usual permissions."""

from pathlib import Path
from uuid import uuid4

from safetensors import SafetensorError
from safetensors.torch import save_file
from torch import Tensor


def save_tensors(tensors: dict[str, Tensor], path: Path, metadata: dict[str, str]) -> None:
    draft = path.with_suffix(".partial")
    try:
        save_file(tensors, draft, metadata)
    except SafetensorError as error:
        raise OSError(f"{path} cannot be written: {error}") from error
    publish(draft, path)


def publish(draft: Path, path: Path) -> None:
    """safetensors makes files that only their owner can read, whatever the umask."""
    blank = draft.with_name(f".{uuid4().hex}")
    blank.touch()  # Asking for the umask would change it, for every thread.
    draft.chmod(blank.stat().st_mode)
    blank.unlink()
    draft.replace(path)
