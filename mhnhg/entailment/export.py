"""The entailment model as plain tensors, and back to a network that needs no transformers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from mhnhg.entailment.network import Distances, Entailment, EntailmentLayer
from mhnhg.folders.transformers_types import Layer
from mhnhg.runtime.export import SCALES
from mhnhg.runtime.int8 import Rounded, packed, quantise

_ZERO = 128  # In an unsigned byte. The cache takes a signed matrix for one that will be packed.


@dataclass(frozen=True)
class Build:
    """What the tensors' shapes do not say."""

    layers: int
    heads: int
    label: int
    epsilon: float


@torch.no_grad()
def export(classifier: Any, int8: bool) -> tuple[Build, dict[str, Tensor]]:
    """`classifier` has any adapter merged in, and is of no use afterwards.

    All are copies: one view would keep the whole of the model's mapped file in memory.
    """
    from mhnhg.entailment.classifier import entailment_within

    tensors: dict[str, Tensor] = {}

    def add(name: str, parts: Sequence[Any], is_rounded: bool = False) -> None:
        """Layers that read one input become one."""
        tensors[name] = torch.cat([part.weight for part in parts])
        tensors[f"{name}.bias"] = torch.cat([part.bias for part in parts])
        if is_rounded:
            tensors[name], tensors[name + SCALES], _ = Rounded.of(tensors[name], rotated=True)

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
        add(f"{at}.project", [attention.query_proj, attention.key_proj, attention.value_proj], int8)
        add(f"{at}.mix", [mixing.dense], int8)
        add(f"{at}.mix.norm", [mixing.LayerNorm])
        add(f"{at}.widen", [layer.intermediate.dense], int8)
        add(f"{at}.narrow", [layer.output.dense], int8)
        add(f"{at}.narrow.norm", [layer.output.LayerNorm])
        if int8:  # Distances meet the same rounded weights as tokens do.
            quantise(attention, rotated=True)
        tensors[f"{at}.distances"] = torch.stack(network.layers[at].distances())
    epsilon = classifier.config.layer_norm_eps
    return Build(len(network.layers), network.heads, network.label, epsilon), tensors


def _in_bytes(table: Tensor) -> tuple[Tensor, Tensor]:
    """A byte for each entry, and the size of a step in each row."""
    steps = table.abs().amax(1, keepdim=True).clamp(min=1e-12) / (_ZERO - 1)
    return (table / steps).round_().add_(_ZERO).to(torch.uint8), steps


def assemble(build: Build, tensors: dict[str, Tensor], device: torch.device) -> Entailment:
    whole = [name for name in tensors if name + SCALES in tensors]
    rounded = [Rounded(tensors[name], tensors[name + SCALES], True) for name in whole]
    int8 = dict(zip(whole, packed(rounded), strict=True))
    floats = {name: tensor.to(device) for name, tensor in tensors.items() if name not in int8}

    def linear(name: str) -> Layer:
        if name not in int8:
            return partial(functional.linear, weight=floats[name], bias=floats[f"{name}.bias"])
        int8[name].bias = floats[f"{name}.bias"]
        return int8[name].forward

    def norm(name: str) -> Layer:
        gains, bias = floats[f"{name}.norm"], floats[f"{name}.norm.bias"]
        return lambda states: functional.layer_norm(
            states, [len(gains)], gains, bias, build.epsilon
        )

    def layer(at: int) -> EntailmentLayer:
        mix, widen, narrow = (linear(f"{at}.{part}") for part in ("mix", "widen", "narrow"))
        after_mix, after_narrow = norm(f"{at}.mix"), norm(f"{at}.narrow")
        distances = Distances(*floats[f"{at}.distances"])

        def finish(attended: Tensor, asking: Tensor) -> Tensor:
            states = after_mix(mix(attended).add_(asking))
            return after_narrow(narrow(functional.gelu(widen(states))).add_(states))

        return EntailmentLayer(linear(f"{at}.project"), lambda: distances, finish)

    def embed(ids: Tensor) -> Tensor:
        rows = floats["embeddings"][ids].float()
        if "embeddings.steps" in floats:
            rows = (rows - _ZERO) * floats["embeddings.steps"][ids]
        return first_norm(rows)

    first_norm, pool, classify = norm("embeddings"), linear("pool"), linear("classify")
    return Entailment(
        embed,
        list(map(layer, range(build.layers))),
        lambda firsts: classify(functional.gelu(pool(firsts))),
        tensors["buckets"],
        build.heads,
        build.label,
        device,
    )
