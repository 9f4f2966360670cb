"""A transformers T5 as the plain tensors that inference needs."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from mhnhg.folders.transformers_types import T5, Stack, Weighted, output_scale
from mhnhg.runtime.int8 import Rounded

SCALES = ".scales"
TABLES = torch.float16
"""Beside int8, the type of a table that has a row for each token. Such tables are large."""


@dataclass(frozen=True)
class Build:
    """What the tensors' shapes do not say."""

    encoder_layers: int
    decoder_layers: int
    activation: str
    is_gated: bool
    epsilon: float
    start_token: int


Exported = tuple[Build, dict[str, Tensor]]


def is_rotated(name: str) -> bool:
    """Most of int8's error is the decoder's, so only that is worth the time."""
    return name.startswith("decoder")


@torch.no_grad()
def export(t5: T5, int8: bool) -> Exported:
    """`t5` has any adapter merged in. A matrix in int8 has its scales beside it.

    All are copies: one view would keep the whole of the model's mapped file in memory.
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
    # Made before the rounding's temporaries, so that the heap can give those back.
    for name, layers in matrices.items():
        shape = sum(len(layer.weight) for layer in layers), layers[0].weight.shape[1]
        tensors[name] = torch.empty(shape, dtype=torch.int8 if int8 else torch.float32)
        if int8:
            tensors[name + SCALES] = torch.empty(shape[0])
    for name, layers in matrices.items():
        if int8:
            rounded = Rounded.of(torch.cat([layer.weight for layer in layers]), is_rotated(name))
            tensors[name].copy_(rounded.whole)
            tensors[name + SCALES].copy_(rounded.scales)
            del rounded
        else:
            torch.cat([layer.weight for layer in layers], out=tensors[name])
    if int8:
        tensors["decoder.output.exact"] = t5.lm_head.weight.to(TABLES, copy=True)
    build = Build(
        len(t5.encoder.block),
        len(t5.decoder.block),
        config.dense_act_fn,
        config.is_gated_act,
        config.layer_norm_epsilon,
        config.decoder_start_token_id,
    )
    return build, tensors


def _linear_layers(stack: Stack) -> Iterator[tuple[str, Weighted | None, list[Weighted]]]:
    """Layers that read one input become one, with the norm that comes before them."""
    for at, block in enumerate(stack.block):
        attending, *crossing, last = block.layer
        attention, dense = attending.SelfAttention, last.DenseReluDense
        yield f"{at}.project", attending.layer_norm, [attention.q, attention.k, attention.v]
        yield f"{at}.mix", None, [attention.o]
        for cross in crossing:
            attention = cross.EncDecAttention
            yield f"{at}.ask", cross.layer_norm, [attention.q]
            yield f"{at}.read", None, [attention.k, attention.v]
            yield f"{at}.mix_read", None, [attention.o]
        widening = [dense.wi_0, dense.wi_1] if stack.config.is_gated_act else [dense.wi]
        yield f"{at}.widen", last.layer_norm, widening
        yield f"{at}.narrow", None, [dense.wo]


def _bias_by_distance(stack: Stack) -> Tensor:
    """[heads, 2 * reach + 1], for a key from `reach` before its query to as far after it."""
    reach = stack.config.relative_attention_max_distance
    attention = stack.block[0].layer[0].SelfAttention
    return attention.compute_bias(reach + 1, 2 * reach + 1)[0, :, reach].contiguous()
