"""Model folders: their manifest, and the one resolver from a name to a folder."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from calc.errors import ModelError

Setting = Literal["shared", "paper"]
FORMAT_VERSION = 1
MANIFEST = "manifest.json"
CHECKPOINT = "checkpoint.safetensors"
# Data only: nothing that could be imported is ever downloaded.
_MODEL_FILES = ["*.json", "*.safetensors", "*.model", "*.txt", "*.txt.gz"]


@dataclass(frozen=True)
class Manifest:
    """What a trained model is for, and how it was made."""

    task: str
    base_model: str | None
    base_revision: str | None
    prompt: str | None
    data_sha256: str
    examples_seen: int
    command: str
    settings: dict[str, Any] = field(default_factory=dict)
    format_version: int = FORMAT_VERSION

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps(asdict(self), indent=2) + "\n", encoding="utf-8")


@dataclass(frozen=True)
class ModelFolder:
    """A model on disk. A plain Hugging Face checkpoint has no manifest."""

    name: str
    path: Path
    manifest: Manifest | None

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
    manifest = _read_manifest(path / MANIFEST) if (path / MANIFEST).exists() else None
    if manifest is None and not (path / "config.json").exists():
        raise ModelError(f"{name} is not a model folder: it has no {MANIFEST} and no config.json")
    return ModelFolder(str(name), path, manifest)


def _read_manifest(path: Path) -> Manifest:
    try:
        fields = json.loads(path.read_bytes())
        if fields["format_version"] > FORMAT_VERSION:
            raise ModelError(
                f"{path.parent} has format version {fields['format_version']}, and this numhg "
                f"reads up to {FORMAT_VERSION}: upgrade numhg"
            )
        return Manifest(**fields)
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{path} is damaged: {error!r}") from error


def _snapshot(name: str, revision: str | None) -> Path:
    from huggingface_hub import errors, snapshot_download

    def fetch(patterns: list[str], cached: bool) -> Path:
        return Path(
            snapshot_download(
                name,
                revision=revision,
                allow_patterns=patterns,
                ignore_patterns=["*/*"],
                local_files_only=cached,
            )
        )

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
