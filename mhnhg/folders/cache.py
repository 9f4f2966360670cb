"""A disk cache of what is slow to derive from a model folder, such as its int8 weights."""

import hashlib
import json
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import torch
import xxhash
from platformdirs import user_cache_path
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file
from torch import Tensor

from mhnhg.folders.locks import locked
from mhnhg.folders.weight_files import save_tensors

log = logging.getLogger(__name__)
Copy = tuple[dict[str, Any], dict[str, Tensor]]
"""A cache entry: its JSON settings, and its tensors."""
CacheKind = Literal["int8", "tokenizers"]
_LAYOUT = 4  # Raise it whenever what is stored changes, such as the quantization.
_MAX_ENTRIES = 8
_CHECKSUM = ".xxh3"


def cached(kind: CacheKind, fingerprint: str, make: Callable[[], Copy]) -> Copy:
    """Return the entry for `fingerprint`, and call `make` if it is missing or damaged.

    If the cache cannot be written, the entry is made anew on every call.
    """
    cache = Path(os.environ.get("NUMHG_CACHE") or user_cache_path("numhg")) / kind
    key = f"{_LAYOUT} {fingerprint}"
    path = cache / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.safetensors"
    copy = _read(path)
    if copy is None:
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with locked(cache / "converting.lock"):
                if (copy := _read(path)) is None:
                    _write(path, copy := make())
        except OSError as error:
            log.warning("A model's copy cannot be kept (%s): set NUMHG_CACHE to a folder.", error)
    return copy or make()


def _read(path: Path) -> Copy | None:
    with suppress(OSError):
        os.utime(path)  # Eviction removes the least recently used entries.
    try:
        if path.with_suffix(_CHECKSUM).read_bytes() != _checksum(path):
            return None
        # Int8 matrices are dropped after packing. A separate memory map lets their pages be freed.
        matrices = {name: t for name, t in load_file(path).items() if t.dtype == torch.int8}
        with safe_open(path, "pt") as file:
            return json.loads(file.metadata()["build"]), load_file(path) | matrices
    except (OSError, SafetensorError):
        return None


def _write(path: Path, copy: Copy) -> None:
    others = sorted(path.parent.glob("*.safetensors"), key=lambda other: -other.stat().st_mtime)
    for stale in others[_MAX_ENTRIES - 1 :]:
        stale.unlink()
        stale.with_suffix(_CHECKSUM).unlink(missing_ok=True)
    settings, tensors = copy
    save_tensors(tensors, path, {"build": json.dumps(settings)})
    path.with_suffix(_CHECKSUM).write_bytes(_checksum(path))


def _checksum(path: Path) -> bytes:
    digest = xxhash.xxh3_64()
    with path.open("rb") as file:
        while block := file.read(2**20):
            digest.update(block)
    return digest.hexdigest().encode()
