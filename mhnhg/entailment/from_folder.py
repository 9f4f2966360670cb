"""From a model folder to an entailment network."""

import torch
import transformers

from calc.errors import ModelError
from mhnhg.devices import needing_memory
from mhnhg.entailment.network import Entailment, is_supported
from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.transformers_models import load_weights, merged, reading_model
from mhnhg.folders.transformers_types import Network
from mhnhg.runtime.int8 import quantise


def load_classifier(folder: ModelFolder, dropout: float = 0.0) -> Network:
    """The network in float32, with its adapter, if it has one, still apart."""
    with reading_model(folder):
        config = transformers.AutoConfig.from_pretrained(
            folder.base().path, trust_remote_code=False
        )
        if not is_supported(config):
            raise ModelError(
                f"{folder.name} is a {config.model_type} model, "
                "and a DeBERTa-v3 with the label 'entailment' is needed"
            )
        config.hidden_dropout_prob = dropout
        return load_weights(folder, transformers.AutoModelForSequenceClassification, config)


def load_entailment(folder: ModelFolder, device: torch.device, int8: bool = False) -> Entailment:
    """`int8` is for a CPU."""
    with needing_memory(f"the model {folder.name}"):
        network = Entailment(merged(load_classifier(folder), folder))
        network.eval().requires_grad_(False).to(device)
        for layer in network.layers if int8 and device.type == "cpu" else ():
            quantise(layer, rotated=True)
        return network
