"""Model folders: what they hold, and the one resolver from a name to a folder."""

import hashlib
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from calc.errors import ModelError
from mhnhg.t5.manifest import MANIFEST, Manifest, Settings

CHECKPOINT = "checkpoint.safetensors"
# Data only: nothing that could be imported is ever downloaded.
_MODEL_FILES = ["*.json", "*.safetensors", "*.model", "*.txt", "*.txt.gz"]


@dataclass(frozen=True)
class ModelFolder:
    """A model on disk. A plain Hugging Face checkpoint has no manifest."""

    name: str
    path: Path
    manifest: Manifest | None

    @property
    def settings(self) -> Settings:
        return self.manifest.settings if self.manifest else Settings()

    @property
    def task(self) -> str | None:
        return self.manifest.task if self.manifest else None

    @property
    def is_adapter(self) -> bool:
        return (self.path / "adapter_config.json").exists()

    @property
    def revision(self) -> str | None:
        return self.path.name if self.path.parent.name == "snapshots" else None

    def files(self) -> list[Path]:
        """The weights and their settings."""
        found = {path for name in (*_MODEL_FILES, "*.bin") for path in self.path.glob(name)}
        return sorted(path for path in found if path.name != CHECKPOINT)

    def fingerprint(self) -> str:
        """Changes whenever the weights or their settings do."""
        if self.revision:
            return self.revision
        digest = hashlib.sha256()
        for path in self.files():
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def base(self) -> "ModelFolder":
        """The folder that holds the full weights and the tokenizer."""
        if not self.is_adapter:
            return self
        if self.manifest is None or self.manifest.base_model is None:
            raise ModelError(f"{self.name} is an adapter with no {MANIFEST} to name its base model")
        beside = self.path / self.manifest.base_model  # A relative path is from this folder.
        return resolve(
            beside if beside.is_dir() else self.manifest.base_model, self.manifest.base_revision
        )


def resolve(name: str | Path, revision: str | None = None) -> ModelFolder:
    """Open a folder, or a hub id, which is downloaded once and then read from the cache."""
    path = Path(name) if Path(name).is_dir() else _snapshot(str(name), revision)
    manifest = Manifest.read(path) if (path / MANIFEST).exists() else None
    if manifest is None and not (path / "config.json").exists():
        raise ModelError(f"{name} is not a model folder: it has no {MANIFEST} and no config.json")
    return ModelFolder(str(name), path, manifest)


def _snapshot(name: str, revision: str | None) -> Path:
    from huggingface_hub import errors, snapshot_download

    download = partial(snapshot_download, name, revision=revision, ignore_patterns=["*/*"])

    def fetch(patterns: list[str], cached: bool) -> Path:
        return Path(download(allow_patterns=patterns, local_files_only=cached))

    try:
        try:
            path = fetch(_MODEL_FILES, cached=True)
            if _has_weights(path):
                return path
        except errors.LocalEntryNotFoundError:
            pass
        path = fetch(_MODEL_FILES, cached=False)
        # Older checkpoints have no safetensors. transformers reads these with weights_only=True.
        return path if _has_weights(path) else fetch(["pytorch_model*.bin"], cached=False)
    except errors.HFValidationError as error:
        raise ModelError(f"there is no model folder {name}") from error
    except Exception as error:  # The hub's client raises its HTTP library's own errors too.
        raise ModelError(
            f"{name} is not a folder or in the cache, and could not be downloaded: {error}"
        ) from error


def _has_weights(path: Path) -> bool:
    return any(any(path.glob(p)) for p in ("*.safetensors", "pytorch_model*.bin", "*.txt.gz"))
