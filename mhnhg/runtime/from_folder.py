"""From a model folder to a network that is ready to run on a device."""

import gc
from typing import cast

import torch

from mhnhg.devices import needing_memory, precision
from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.transformers_models import load_merged
from mhnhg.folders.transformers_types import T5, Network
from mhnhg.runtime.export import Exported, export
from mhnhg.runtime.int8 import has_int8
from mhnhg.runtime.int8_cache import cached
from mhnhg.runtime.t5 import Runtime, assemble


def load_t5(folder: ModelFolder, device: torch.device, int8: bool = False) -> Runtime:
    """`int8` is for a CPU."""
    int8 = int8 and device.type == "cpu" and has_int8()

    def convert() -> Exported:
        exported = export(cast(T5, load_merged(folder)), int8)
        gc.collect()  # The float32 model has cycles, and would outlast the loading.
        return exported

    with needing_memory(f"the model {folder.name}"):
        return assemble(*(cached(folder, convert) if int8 else convert()), device)


def load_masked_lm(folder: ModelFolder, device: torch.device) -> Network:
    with needing_memory(f"the model {folder.name}"):
        return load_merged(folder, masked_lm=True).to(device, precision(device))
