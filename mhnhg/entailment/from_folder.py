"""From a model folder to an entailment network that is ready to run."""

import torch
from torch import Tensor

from mhnhg.devices import needing_memory
from mhnhg.entailment.export import Build, assemble, export
from mhnhg.entailment.network import Entailment
from mhnhg.folders.folder import ModelFolder
from mhnhg.runtime.from_folder import exported


def load_entailment(folder: ModelFolder, device: torch.device, int8: bool = False) -> Entailment:
    """`int8` is for a CPU."""

    def convert(is_rounded: bool) -> tuple[Build, dict[str, Tensor]]:
        from mhnhg.entailment.classifier import load_classifier
        from mhnhg.folders.transformers_models import merged

        return export(merged(load_classifier(folder), folder).eval(), is_rounded)

    with needing_memory(f"the model {folder.name}"):
        return assemble(*exported(folder, Build, convert, int8 and device.type == "cpu"), device)
