"""From a model folder to a network that is ready to run on a device."""

import gc
from typing import cast

import torch

from mhnhg.t5.cache import cached
from mhnhg.t5.devices import needing_memory, precision
from mhnhg.t5.export import Exported, export
from mhnhg.t5.folder import ModelFolder
from mhnhg.t5.int8 import has_int8
from mhnhg.t5.parts import T5, Network
from mhnhg.t5.pretrained import load_merged
from mhnhg.t5.runtime import Runtime, assemble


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
