"""Exporting the entailment model to plain tensors, and running those without transformers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from mhnhg.devices import reporting_out_of_memory
from mhnhg.entailment.network import Entailment, EntailmentLayer, RelativePositions
from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.transformers_types import Layer
from mhnhg.runtime.export import SCALES
from mhnhg.runtime.from_folder import exported
from mhnhg.runtime.int8 import Quantized, packed, quantise

_ZERO = 128  # Embeddings are unsigned, since the cache treats int8 tensors as layers to pack.


@dataclass(frozen=True)
class Architecture:
    """The model's settings that the tensors' shapes do not give."""

    layers: int
    heads: int
    label: int
    epsilon: float


@torch.no_grad()
def export(classifier: Any, int8: bool) -> tuple[Architecture, dict[str, Tensor]]:
    """Convert a classifier, whose adapter is merged, to plain tensors. This consumes `classifier`.

    Every tensor is a copy, because a view would keep the whole memory-mapped file in memory.
    """
    from mhnhg.entailment.classifier import entailment_within  # This imports transformers.

    tensors: dict[str, Tensor] = {}

    def add(name: str, parts: Sequence[Any], is_quantized: bool = False) -> None:
        """Concatenate layers that share an input, and quantize the result if asked."""
        tensors[name] = torch.cat([part.weight for part in parts])
        tensors[f"{name}.bias"] = torch.cat([part.bias for part in parts])
        if is_quantized:
            tensors[name], tensors[name + SCALES], _ = Quantized.of(tensors[name], rotated=True)

    network, embeddings = entailment_within(classifier), classifier.deberta.embeddings
    table = embeddings.word_embeddings.weight
    if int8:  # The table has a large share of the model's weights.
        tensors["embeddings"], tensors["embeddings.steps"] = _in_bytes(table)
    else:
        tensors["embeddings"] = table.clone()
    tensors["buckets"] = network.buckets
    add("embeddings.norm", [embeddings.LayerNorm])
    add("pool", [classifier.pooler.dense])
    add("classify", [classifier.classifier])
    for at, layer in enumerate(classifier.deberta.encoder.layer):
        attention, mixing = layer.attention.self, layer.attention.output
        add(f"{at}.qkv", [attention.query_proj, attention.key_proj, attention.value_proj], int8)
        add(f"{at}.attention_output", [mixing.dense], int8)
        add(f"{at}.attention_output.norm", [mixing.LayerNorm])
        add(f"{at}.expand", [layer.intermediate.dense], int8)
        add(f"{at}.contract", [layer.output.dense], int8)
        add(f"{at}.contract.norm", [layer.output.LayerNorm])
        if int8:  # Relative positions go through the same quantized weights as tokens.
            quantise(attention, rotated=True)
        tensors[f"{at}.distances"] = torch.stack(network.layers[at].distances())
    epsilon = classifier.config.layer_norm_eps
    return Architecture(len(network.layers), network.heads, network.label, epsilon), tensors


def _in_bytes(table: Tensor) -> tuple[Tensor, Tensor]:
    """Quantize a table to unsigned bytes, and return those with each row's scale."""
    steps = table.abs().amax(1, keepdim=True).clamp(min=1e-12) / (_ZERO - 1)
    return (table / steps).round_().add_(_ZERO).to(torch.uint8), steps


def assemble(
    architecture: Architecture, tensors: dict[str, Tensor], device: torch.device
) -> Entailment:
    """Build a runnable network from exported tensors."""
    values = [name for name in tensors if name + SCALES in tensors]
    quantized = [Quantized(tensors[name], tensors[name + SCALES], True) for name in values]
    int8 = dict(zip(values, packed(quantized), strict=True))
    floats = {name: tensor.to(device) for name, tensor in tensors.items() if name not in int8}

    def linear(name: str) -> Layer:
        if name not in int8:
            return partial(functional.linear, weight=floats[name], bias=floats[f"{name}.bias"])
        int8[name].bias = floats[f"{name}.bias"]
        return int8[name].forward

    def norm(name: str) -> Layer:
        gains, bias = floats[f"{name}.norm"], floats[f"{name}.norm.bias"]
        return lambda states: functional.layer_norm(
            states, [len(gains)], gains, bias, architecture.epsilon
        )

    def layer(at: int) -> EntailmentLayer:
        attention_output, expand, contract = (
            linear(f"{at}.{part}") for part in ("attention_output", "expand", "contract")
        )
        after_mix, after_narrow = norm(f"{at}.attention_output"), norm(f"{at}.contract")
        distances = RelativePositions(*floats[f"{at}.distances"])

        def finish(attended: Tensor, residual: Tensor) -> Tensor:
            states = after_mix(attention_output(attended).add_(residual))
            return after_narrow(contract(functional.gelu(expand(states))).add_(states))

        return EntailmentLayer(linear(f"{at}.qkv"), lambda: distances, finish)

    def embed(ids: Tensor) -> Tensor:
        rows = floats["embeddings"][ids].float()
        if "embeddings.steps" in floats:
            rows = (rows - _ZERO) * floats["embeddings.steps"][ids]
        return first_norm(rows)

    first_norm, pool, classify = norm("embeddings"), linear("pool"), linear("classify")
    return Entailment(
        embed,
        list(map(layer, range(architecture.layers))),
        lambda firsts: classify(functional.gelu(pool(firsts))),
        tensors["buckets"],
        architecture.heads,
        architecture.label,
        device,
    )


def load_entailment(folder: ModelFolder, device: torch.device, int8: bool = False) -> Entailment:
    """Load an entailment model for inference. `int8` applies only on a CPU."""

    def convert(is_quantized: bool) -> tuple[Architecture, dict[str, Tensor]]:
        from mhnhg.entailment.classifier import load_classifier
        from mhnhg.folders.transformers_models import merged

        return export(merged(load_classifier(folder), folder).eval(), is_quantized)

    with reporting_out_of_memory(f"the model {folder.name}"):
        return assemble(
            *exported(folder, Architecture, convert, int8 and device.type == "cpu"), device
        )
