"""T5's encoder, a few layers at a time, so that MH-NHG can join two texts part of the way up."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from mhnhg.t5.parts import T5, Block, Stack
from mhnhg.t5.tokenizer import Tokenizer


def encode(t5: T5, ids: Tensor, present: Tensor | None = None) -> Tensor:
    """[texts, tokens] to [texts, tokens, d]. `present` is false at padding."""
    return upper_states(t5, lower_states(t5, ids, present, 0), present, 0)


def lower_states(t5: T5, ids: Tensor, present: Tensor | None, top: int) -> Tensor:
    """The states beneath the `top` layers."""
    encoder = t5.encoder
    blocks = encoder.block[: len(encoder.block) - top]
    return _through(encoder, blocks, encoder.dropout(encoder.embed_tokens(ids)), present)


def upper_states(t5: T5, states: Tensor, present: Tensor | None, top: int) -> Tensor:
    """The encoder's output, from the states beneath its `top` layers."""
    encoder = t5.encoder
    states = _through(encoder, encoder.block[len(encoder.block) - top :], states, present)
    return encoder.dropout(encoder.final_layer_norm(states))


def _through(
    encoder: Stack, blocks: Sequence[Block], states: Tensor, present: Tensor | None
) -> Tensor:
    if not len(blocks):
        return states
    length = states.shape[1]
    bias = encoder.block[0].layer[0].SelfAttention.compute_bias(length, length).contiguous()
    if present is not None:
        # Not the least float32, which would become infinite in bfloat16.
        bias = bias.masked_fill(~present[:, None, None, :], -1e9)
    for block in blocks:
        own, feed_forward = block.layer
        attention, normed = own.SelfAttention, own.layer_norm(states)
        query, key, value = (
            torch.unflatten(part(normed), -1, (attention.n_heads, -1)).transpose(1, 2)
            for part in (attention.q, attention.k, attention.v)
        )
        mixed = _attend(query, key, value, bias)
        states = feed_forward(states + own.dropout(attention.o(mixed.transpose(1, 2).flatten(2))))
    return states


def _attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
    if torch.is_autocast_enabled("cpu"):  # There, the fused kernel is the slower one.
        return (query @ key.mT + bias).softmax(-1) @ value
    return scaled_dot_product_attention(query, key, value, bias.to(query.dtype), scale=1.0)


def token_ids(tokenizer: Tokenizer, text: str, device: torch.device) -> Tensor:
    """[1, tokens], ending in `</s>`."""
    return torch.tensor([tokenizer(text, verbose=False)["input_ids"]], device=device)
