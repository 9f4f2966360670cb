"""T5's decoder for training, by teacher forcing.

It runs on a transformers model's layers, with less work than that model's own forward pass. Nothing
is padded, and a source's targets share their common prefixes. Cross-attention projects a headline's
few queries into the encoder's space, instead of making keys and values for every token of the
source.
"""

from collections.abc import Sequence
from typing import cast

import torch
from peft.tuners.lora import Linear as Adapted
from torch import Tensor

from mhnhg.folders.transformers_types import T5, Attention, Weighted, output_scale
from mhnhg.runtime.decoder import Tokens
from mhnhg.runtime.encoder import MASKED


def target_log_likelihoods(
    t5: T5, memories: Sequence[Tensor], targets: Sequence[Sequence[Tokens]]
) -> list[Tensor]:
    """Return log P(target | source) for each encoded source and each of its targets."""
    stack, device = t5.decoder, t5.device
    prefixes = [
        sorted({ids[:n] for ids in of_source for n in range(len(ids))}) for of_source in targets
    ]
    biases = [_bias(stack.block[0].layer[0].SelfAttention, of_source) for of_source in prefixes]
    if torch.is_autocast_enabled(device.type):  # Once, and not in every layer.
        memories = [memory.bfloat16() for memory in memories]
    start = t5.config.decoder_start_token_id
    last = [prefix[-1] if prefix else start for of_source in prefixes for prefix in of_source]
    states = stack.dropout(stack.embed_tokens(torch.tensor(last, device=device)))  # [rows, d]
    sizes = list(map(len, prefixes))
    for attending, cross, feed_forward in (block.layer for block in stack.block):
        states = states + attending.dropout(
            _attend(attending.SelfAttention, attending.layer_norm(states), biases)
        )
        read = _read(cross.EncDecAttention, cross.layer_norm(states), memories, sizes)
        states = feed_forward(states + cross.dropout(read))
    logits = t5.lm_head(stack.dropout(stack.final_layer_norm(states)) * output_scale(t5))
    return list(map(_sums, torch.split(logits.float().log_softmax(-1), sizes), prefixes, targets))


def _sums(scores: Tensor, prefixes: list[Tokens], targets: Sequence[Tokens]) -> Tensor:
    rows = [prefixes.index(ids[:n]) for ids in targets for n in range(len(ids))]
    each = scores[rows, [token for ids in targets for token in ids]]
    return torch.stack(
        [of_target.sum() for of_target in torch.split(each, list(map(len, targets)))]
    )


def _bias(attention: Attention, prefixes: list[Tokens]) -> Tensor:
    """Return the bias that lets a prefix see only its ancestors, [heads, prefixes, prefixes]."""
    depths = list(map(len, prefixes))
    bias = attention.compute_bias(max(depths) + 1, max(depths) + 1)[0][:, depths][:, :, depths]
    hidden = [[prefix[: len(other)] != other for other in prefixes] for prefix in prefixes]
    return bias.masked_fill(torch.tensor(hidden, device=bias.device), MASKED)


def _attend(attention: Attention, states: Tensor, biases: Sequence[Tensor]) -> Tensor:
    projected = torch.stack([attention.q(states), attention.k(states), attention.v(states)])
    heads = torch.unflatten(projected, -1, (attention.n_heads, -1)).transpose(1, 2)
    parts = torch.split(heads, [bias.shape[-1] for bias in biases], 2)
    mixed = [
        (q @ k.mT + bias).softmax(-1) @ v for (q, k, v), bias in zip(parts, biases, strict=True)
    ]
    return attention.o(torch.cat(mixed, 1).transpose(0, 1).flatten(1))


def _read(
    attention: Attention, states: Tensor, memories: Sequence[Tensor], sizes: list[int]
) -> Tensor:
    heads = (attention.n_heads, -1)
    keys, values = (torch.unflatten(_matrix(f), 0, heads) for f in (attention.k, attention.v))
    carried = torch.unflatten(attention.q(states), -1, heads).transpose(0, 1) @ keys
    pairs = zip(torch.split(carried, sizes, 1), memories, strict=True)  # [heads, rows, d]
    mixed = torch.cat(
        [(queries.contiguous() @ memory.T).softmax(-1) @ memory for queries, memory in pairs], 1
    )
    return attention.o((mixed @ values.mT).transpose(0, 1).flatten(1))


def _matrix(layer: Weighted) -> Tensor:
    if not isinstance(layer, Adapted):
        return layer.weight
    up, down = (cast(Weighted, half["default"]).weight for half in (layer.lora_B, layer.lora_A))
    return torch.addmm(layer.weight, up, down, alpha=layer.scaling["default"])
