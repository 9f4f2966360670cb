"""Loading a model folder as a network that is ready to run on a device."""

import gc
import logging
from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING, TypeVar, cast

import torch
from torch import Tensor

from mhnhg.devices import precision, reporting_out_of_memory
from mhnhg.folders.cache import Copy, cached
from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.transformers_types import T5, Network
from mhnhg.runtime.export import Architecture, Exported, export
from mhnhg.runtime.int8 import has_int8
from mhnhg.runtime.t5 import Runtime, assemble

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

log = logging.getLogger(__name__)
AnyBuild = TypeVar("AnyBuild", bound="DataclassInstance")


def exported(
    folder: ModelFolder,
    kind: type[AnyBuild],
    convert: Callable[[bool], tuple[AnyBuild, dict[str, Tensor]]],
    int8: bool,
) -> tuple[AnyBuild, dict[str, Tensor]]:
    """Return a model's exported tensors. `convert` is told whether to quantize.

    Int8 exports are cached, so that later runs need not import transformers or peft.
    """
    is_quantized = int8 and has_int8()

    def make() -> Copy:
        if is_quantized:
            log.info("Converting the model to int8. This happens once.")
        architecture, tensors = convert(is_quantized)
        gc.collect()  # The float32 model has cycles, and would outlast the loading.
        return asdict(architecture), tensors

    if is_quantized:
        settings, tensors = cached(
            "int8", f"{kind.__module__} {folder.network_fingerprint()}", make
        )
    else:
        settings, tensors = make()
    return kind(**settings), tensors


def load_t5(folder: ModelFolder, device: torch.device, is_reduced: bool = False) -> Runtime:
    """Load a T5 for inference. Reduced precision is int8 on a CPU, and bfloat16 on CUDA."""

    def convert(is_quantized: bool) -> Exported:
        from mhnhg.folders.transformers_models import load_merged

        return export(cast(T5, load_merged(folder)), is_quantized)

    with reporting_out_of_memory(f"the model {folder.name}"):
        parts = exported(folder, Architecture, convert, is_reduced and device.type == "cpu")
        return assemble(*parts, device, precision(device, is_reduced))


def load_masked_lm(folder: ModelFolder, device: torch.device, is_reduced: bool = False) -> Network:
    """Load a masked language model for inference."""
    from mhnhg.folders.transformers_models import load_merged

    with reporting_out_of_memory(f"the model {folder.name}"):
        return load_merged(folder, masked_lm=True).to(device, precision(device, is_reduced))
