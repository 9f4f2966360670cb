"""Downloading a model from the Hugging Face hub, and finding it again in the hub's cache."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from calc.errors import ModelError
from mhnhg.folders.manifest import MANIFEST

CONFIG = "config.json"
# Data only: nothing that could be imported is ever downloaded.
MODEL_FILES = ["*.json", "*.safetensors", "*.model", "*.spm", "*.txt", "*.txt.gz"]
_WEIGHTS = ("*.safetensors", "pytorch_model*.bin", "*.txt.gz")
_VOCABULARIES = ("tokenizer.json", "*.model", "vocab.*")


def snapshot(name: str, revision: str | None, check: Callable[[Path], None] | None) -> Path:
    """Return the local folder of a hub model, and download it if needed.

    `check` may refuse a plain checkpoint by its configuration, before its weights are downloaded.
    """
    from huggingface_hub import errors

    try:
        if cached := _cached(name, revision):
            return cached
        if check:
            settings = _fetch(name, revision, [CONFIG, MANIFEST])
            if (settings / CONFIG).exists() and not (settings / MANIFEST).exists():
                check(settings)
        path = _fetch(name, revision, MODEL_FILES)
        if not _has_any(path, _WEIGHTS):  # transformers reads these with weights_only=True.
            path = _fetch(name, revision, ["pytorch_model*.bin"])
        if not _is_complete(path):
            raise FileNotFoundError("its copy lacks its settings, its weights or its tokenizer")
        return path
    except ModelError:
        raise
    except errors.HFValidationError as error:
        raise ModelError(f"there is no model folder {name}") from error
    except Exception as error:  # The hub's client raises its HTTP library's own errors too.
        for pinned in [] if revision else _cached_revisions(name):
            if cached := _cached(name, pinned):
                return cached
        raise ModelError(
            f"{name} is not a folder or whole in the cache, and could not be downloaded: {error}"
        ) from error


def _fetch(name: str, revision: str | None, patterns: list[str], cached: bool = False) -> Path:
    from huggingface_hub import snapshot_download

    return Path(
        snapshot_download(
            name,
            revision=revision,
            allow_patterns=patterns,
            ignore_patterns=["*/*"],
            local_files_only=cached,
        )
    )


def _cached(name: str, revision: str | None) -> Path | None:
    from huggingface_hub import errors

    with suppress(errors.LocalEntryNotFoundError):
        if _is_complete(path := _fetch(name, revision, MODEL_FILES, cached=True)):
            return path
    return None


def _cached_revisions(name: str) -> list[str]:
    """List a model's cached revisions, the newest first.

    The hub's client does not find a model by name if it was fetched at a pinned revision.
    """
    from huggingface_hub import constants, errors, scan_cache_dir

    try:
        repositories = scan_cache_dir(constants.HF_HUB_CACHE).repos
    except errors.CacheNotFound:
        return []
    revisions = [r for repo in repositories if repo.repo_id == name for r in repo.revisions]
    return [r.commit_hash for r in sorted(revisions, key=lambda r: -r.last_modified)]


def _is_complete(path: Path) -> bool:
    """Return whether a cached folder has all its files, which the hub's client does not ensure."""
    if (path / MANIFEST).exists():
        return _has_any(path, _WEIGHTS)
    index = path / "model.safetensors.index.json"
    shards = set(json.loads(index.read_bytes())["weight_map"].values()) if index.exists() else ()
    has_weights = _has_any(path, _WEIGHTS) and all((path / shard).exists() for shard in shards)
    return has_weights and (path / CONFIG).exists() and _has_any(path, _VOCABULARIES)


def _has_any(path: Path, patterns: tuple[str, ...]) -> bool:
    return any(file.exists() for pattern in patterns for file in path.glob(pattern))
