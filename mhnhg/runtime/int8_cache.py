"""Merged int8 copies of models, made once and then mapped from disk."""

import hashlib
import json
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import xxhash
from platformdirs import user_cache_path
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file
from torch import Tensor

from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.locks import locked
from mhnhg.folders.tensor_files import save_tensors
from mhnhg.runtime.export import Build, Exported

log = logging.getLogger(__name__)
_LAYOUT = 1  # Raise it whenever `export` or the rounding changes.
_KEPT = 8
_CHECKSUM = ".xxh3"


def cached(folder: ModelFolder, convert: Callable[[], Exported]) -> Exported:
    """A copy that is damaged is made again. Without a cache to write to, it is made each time."""
    cache = Path(os.environ.get("NUMHG_CACHE") or user_cache_path("numhg")) / "int8"
    key = f"{_LAYOUT} {folder.t5_fingerprint()}"
    path = cache / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.safetensors"
    exported = _read(path)
    if exported is None:
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with locked(cache / "converting.lock"):
                if (exported := _read(path)) is None:
                    log.info("Converting the model to int8. This happens once.")
                    build, tensors = exported = convert()
                    _write(path, build, tensors)
        except OSError as error:
            log.warning("The int8 model cannot be kept (%s): set NUMHG_CACHE to a folder.", error)
    return exported or convert()


def _read(path: Path) -> Exported | None:
    with suppress(OSError):
        os.utime(path)  # So that it counts as lately used.
    try:
        if path.with_suffix(_CHECKSUM).read_bytes() != _checksum(path):
            return None
        with safe_open(path, "pt") as file:
            return Build(**json.loads(file.metadata()["build"])), load_file(path)
    except (OSError, SafetensorError):
        return None


def _write(path: Path, build: Build, tensors: dict[str, Tensor]) -> None:
    copies = sorted(path.parent.glob("*.safetensors"), key=lambda copy: -copy.stat().st_mtime)
    for stale in copies[_KEPT - 1 :]:
        stale.unlink()
        stale.with_suffix(_CHECKSUM).unlink(missing_ok=True)
    save_tensors(tensors, path, {"build": json.dumps(asdict(build))})
    path.with_suffix(_CHECKSUM).write_bytes(_checksum(path))


def _checksum(path: Path) -> bytes:
    digest = xxhash.xxh3_64()
    with path.open("rb") as file:
        while block := file.read(2**20):
            digest.update(block)
    return digest.hexdigest().encode()
