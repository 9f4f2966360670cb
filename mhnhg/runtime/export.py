"""Exporting a transformers T5 to the plain tensors that inference needs."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from mhnhg.folders.transformers_types import T5, Stack, Weighted, output_scale
from mhnhg.runtime.int8 import Quantized

SCALES = ".scales"
TABLES = torch.float16
"""The dtype of the large per-token tables, when the other weights are int8."""


@dataclass(frozen=True)
class Architecture:
    """The model's settings that the tensors' shapes do not give."""

    encoder_layers: int
    decoder_layers: int
    activation: str
    is_gated: bool
    epsilon: float
    start_token: int


Exported = tuple[Architecture, dict[str, Tensor]]


def is_rotated(name: str) -> bool:
    """Return whether a layer is rotated before quantizing.

    Most of int8's error is the decoder's.
    """
    return name.startswith("decoder")


@torch.no_grad()
def export(t5: T5, int8: bool) -> Exported:
    """Convert a T5, whose adapter is merged, to plain tensors. An int8 matrix also gets scales.

    Every tensor is a copy, because a view would keep the whole memory-mapped file in memory.
    """
    config = t5.config
    scale = output_scale(t5)
    tensors = {"embeddings": t5.shared.weight.to(TABLES if int8 else torch.float32, copy=True)}
    matrices = {"decoder.output": [t5.lm_head]}
    for side, stack in (("encoder", t5.encoder), ("decoder", t5.decoder)):
        tensors[f"{side}.bias"] = _bias_by_distance(stack)
        tensors[f"{side}.norm"] = stack.final_layer_norm.weight * (
            scale if side == "decoder" else 1
        )
        for name, norm, layers in _linear_layers(stack):
            matrices[f"{side}.{name}"] = layers
            if norm:
                tensors[f"{side}.{name}.norm"] = norm.weight.clone()
    # Allocate the results before any temporaries, so that the heap can shrink afterwards.
    for name, layers in matrices.items():
        shape = sum(len(layer.weight) for layer in layers), layers[0].weight.shape[1]
        tensors[name] = torch.empty(shape, dtype=torch.int8 if int8 else torch.float32)
        if int8:
            tensors[name + SCALES] = torch.empty(shape[0])
    for name, layers in matrices.items():
        if int8:
            quantized = Quantized.of(
                torch.cat([layer.weight for layer in layers]), is_rotated(name)
            )
            tensors[name].copy_(quantized.values)
            tensors[name + SCALES].copy_(quantized.scales)
            del quantized
        else:
            torch.cat([layer.weight for layer in layers], out=tensors[name])
    if int8:
        tensors["decoder.output.exact"] = t5.lm_head.weight.to(TABLES, copy=True)
    architecture = Architecture(
        len(t5.encoder.block),
        len(t5.decoder.block),
        config.dense_act_fn,
        config.is_gated_act,
        config.layer_norm_epsilon,
        config.decoder_start_token_id,
    )
    return architecture, tensors


def _linear_layers(stack: Stack) -> Iterator[tuple[str, Weighted | None, list[Weighted]]]:
    """Yield the name, the preceding norm and the parts of each layer. Parts share an input."""
    for at, block in enumerate(stack.block):
        attending, *crossing, last = block.layer
        attention, dense = attending.SelfAttention, last.DenseReluDense
        yield f"{at}.qkv", attending.layer_norm, [attention.q, attention.k, attention.v]
        yield f"{at}.attention_output", None, [attention.o]
        for cross in crossing:
            attention = cross.EncDecAttention
            yield f"{at}.cross_query", cross.layer_norm, [attention.q]
            yield f"{at}.cross_key_values", None, [attention.k, attention.v]
            yield f"{at}.cross_output", None, [attention.o]
        widening = [dense.wi_0, dense.wi_1] if stack.config.is_gated_act else [dense.wi]
        yield f"{at}.expand", last.layer_norm, widening
        yield f"{at}.contract", None, [dense.wo]


def _bias_by_distance(stack: Stack) -> Tensor:
    """Return the attention bias for key offsets from -reach to reach, [heads, 2 * reach + 1]."""
    reach = stack.config.relative_attention_max_distance
    attention = stack.block[0].layer[0].SelfAttention
    return attention.compute_bias(reach + 1, 2 * reach + 1)[0, :, reach].contiguous()
