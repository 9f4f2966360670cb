"""Model folders, and the function that resolves a path or a hub id to a folder."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from calc.errors import ModelError
from mhnhg.folders.hub import CONFIG, MODEL_FILES, snapshot
from mhnhg.folders.manifest import MANIFEST, Manifest, Settings
from mhnhg.folders.migrations import missing_file

CHECKPOINT = "checkpoint.safetensors"
BEST_CHECKPOINT = "checkpoint-best.safetensors"
LOSSES = "losses.jsonl"
FUSION = "fusion.safetensors"
TREES = "trees.txt.gz"
CATEGORIES = "categories.json"
_T5_KINDS = ("t5", "mt5")
_LFS_POINTER = b"version https://git-lfs"


@dataclass(frozen=True)
class ModelFolder:
    """A model on disk. A plain Hugging Face checkpoint has no manifest."""

    name: str
    path: Path
    manifest: Manifest | None
    revision: str | None = None
    """The hub's commit, only for a model that was named by its hub id."""

    @property
    def settings(self) -> Settings:
        """The manifest's settings, or the defaults for a plain checkpoint."""
        return self.manifest.settings if self.manifest else Settings()

    @property
    def task(self) -> str | None:
        """What the model was trained for, or None for a plain checkpoint."""
        return self.manifest.task if self.manifest else None

    @property
    def votes(self) -> bool:
        """Whether this is an MH-NHG voting network."""
        return self.settings.network == "voting"

    @property
    def adapter_path(self) -> Path:
        """The folder that holds the LoRA adapter, which may be another model's."""
        return self.path / (self.settings.adapter_folder or "")

    @property
    def trees_path(self) -> Path:
        """The folder that holds a ranker's or a planner's trees."""
        return self.path / (self.settings.trees_folder or "")

    @property
    def is_adapter(self) -> bool:
        """Whether the model is a LoRA adapter on a base model."""
        return (self.adapter_path / "adapter_config.json").exists()

    @property
    def absolute_name(self) -> str:
        """The hub id or the absolute path, which is valid from any working directory."""
        return self.name if self.revision else str(self.path.resolve())

    def read(self, name: str) -> bytes:
        """Return the contents of one of the trees' files."""
        supplied = self.manifest and missing_file(name, self.manifest.format_version)
        return supplied or (self.trees_path / name).read_bytes()

    def files(self) -> list[Path]:
        """List the files of weights and settings, without training checkpoints."""
        paths = {path for name in (*MODEL_FILES, "*.bin") for path in self.path.glob(name)}
        if self.settings.adapter_folder:
            paths.update(self.adapter_path.glob("adapter_*"))
        if self.settings.trees_folder:
            paths.update(self.trees_path / name for name in (TREES, CATEGORIES))
        weights = (path for path in paths if path.name not in (CHECKPOINT, BEST_CHECKPOINT))
        return sorted(weights, key=lambda path: path.name)

    def fingerprint(self) -> str:
        """Return a digest that changes whenever the weights or their settings do."""
        return self.revision or _digest(self.files())

    def network_fingerprint(self) -> str:
        """Return a digest of the transformer alone, without the manifest or MH-NHG's weights."""
        digest = self.revision or _digest(
            p for p in self.files() if p.name not in (MANIFEST, FUSION)
        )
        return f"{digest} {self.base().network_fingerprint()}" if self.is_adapter else digest

    def tokenizer_fingerprint(self) -> str:
        """Return a digest of the base model's tokenizer and configuration."""
        base = self.base()
        small = (path for path in base.files() if path.suffix not in (".safetensors", ".bin"))
        return base.revision or _digest(small)

    def base(self) -> "ModelFolder":
        """Return the folder that holds the full weights and the tokenizer."""
        if not self.is_adapter:
            return self
        if self.manifest is None or self.manifest.base_model is None:
            raise ModelError(f"{self.name} is an adapter with no {MANIFEST} to name its base model")
        beside = self.path / self.manifest.base_model  # A relative path is from this folder.
        return resolve(
            beside if beside.is_dir() else self.manifest.base_model, self.manifest.base_revision
        )


def _digest(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def resolve(name: str | Path, revision: str | None = None, needs_t5: bool = False) -> ModelFolder:
    """Open a folder, or a hub id, which is downloaded once and then read from the cache.

    With `needs_t5`, a plain checkpoint of another kind is refused before its weights are fetched.
    """
    check = partial(check_is_t5, str(name)) if needs_t5 else None
    is_local = Path(name).is_dir()
    path = Path(name) if is_local else snapshot(str(name), revision, check)
    manifest = Manifest.read(path) if (path / MANIFEST).exists() else None
    if manifest is None and not (path / CONFIG).exists():
        raise ModelError(f"{name} is not a model folder: it has no {MANIFEST} and no {CONFIG}")
    if needs_t5 and manifest is None:
        check_is_t5(str(name), path)
    folder = ModelFolder(str(name), path, manifest, None if is_local else path.name)
    if (shared := folder.settings.adapter_folder) and not folder.is_adapter:
        raise ModelError(f"{name} uses the adapter in {shared}, which is missing: copy that too")
    if (shared := folder.settings.trees_folder) and not (folder.trees_path / TREES).exists():
        raise ModelError(f"{name} uses the trees in {shared}, which are missing: copy those too")
    _check_lfs(folder)
    return folder


def is_t5(path: Path) -> bool:
    """Return whether the folder holds a T5.

    umT5 and LongT5 do not count, since their attention differs.
    """
    return _kind(str(path), path) in _T5_KINDS


def check_is_t5(name: str, path: Path) -> None:
    """Raise a `ModelError` unless the folder holds a T5."""
    if (kind := _kind(name, path)) not in _T5_KINDS:
        raise ModelError(
            f"{name} is a {kind} model, and T5 is needed: T5, Flan-T5 or mT5. "
            "Only `generate --method plain` takes any encoder-decoder"
        )


def _kind(name: str, path: Path) -> str:
    try:
        return str(json.loads((path / CONFIG).read_bytes())["model_type"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"the model {name} cannot be loaded: {CONFIG}: {error!r}") from error


def _check_lfs(folder: ModelFolder) -> None:
    """Refuse a folder whose weights are Git LFS pointers, as in a clone made without LFS."""
    files = folder.files()
    has_safetensors = any(path.suffix == ".safetensors" for path in files)
    for path in files:
        if path.suffix != ".bin" or (not has_safetensors and path.name.startswith("pytorch_model")):
            with path.open("rb") as file:
                if file.read(len(_LFS_POINTER)) == _LFS_POINTER:
                    raise ModelError(
                        f"{folder.name}: {path.name} is a Git LFS pointer, and not the file: "
                        "run `git lfs pull` in that folder"
                    )
