"""T5's encoder, a few layers at a time, so that MH-NHG can join two texts part of the way up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from torch.nn.utils.rnn import pad_sequence

from calc.preemption import preemption_point
from mhnhg.folders.transformers_types import T5, Block, Layer

ABSENT = -1e9  # Not the least float32, which would become infinite in bfloat16.
IGNORED = -100


@dataclass(frozen=True)
class EncoderLayer:
    project: Layer
    """The norm, and then queries, keys and values side by side."""
    mix: Layer
    feed_forward: Layer
    """With its norm and its residual."""


@dataclass(frozen=True)
class Encoder:
    """`present` is [texts, tokens], and false at padding."""

    embed: Layer
    layers: Sequence[EncoderLayer]
    norm: Layer
    gains: Tensor
    """The last norm's weights, [d]."""
    position_bias: Callable[[int], Tensor]
    """From a length to [1, heads, length, length]."""

    @classmethod
    def within(cls, t5: T5) -> "Encoder":
        """The layers of a transformers model that is being trained, and no copy of them."""
        stack = t5.encoder
        first = stack.block[0].layer[0].SelfAttention
        return cls(
            lambda ids: stack.dropout(stack.embed_tokens(ids)),
            list(map(_layer_within, stack.block)),
            lambda states: stack.dropout(stack.final_layer_norm(states)),
            stack.final_layer_norm.weight,
            lambda length: first.compute_bias(length, length).contiguous(),
        )

    def __call__(self, ids: Tensor, present: Tensor | None = None) -> Tensor:
        """[texts, tokens] to [texts, tokens, d]."""
        return self.upper_states(self.lower_states(ids, present, 0), present, 0)

    def lower_states(self, ids: Tensor, present: Tensor | None, top: int) -> Tensor:
        """The states beneath the `top` layers."""
        return self._through(self.layers[: len(self.layers) - top], self.embed(ids), present)

    def upper_states(self, states: Tensor, present: Tensor | None, top: int) -> Tensor:
        """The encoder's output, from the states beneath its `top` layers."""
        return self.norm(self._through(self.layers[len(self.layers) - top :], states, present))

    def _through(
        self, layers: Sequence[EncoderLayer], states: Tensor, present: Tensor | None
    ) -> Tensor:
        if not layers:
            return states
        bias = self.position_bias(states.shape[1])
        if present is not None:
            bias = bias.masked_fill(~present[:, None, None, :], ABSENT)
        for layer in layers:
            preemption_point()
            parts = torch.unflatten(layer.project(states), -1, (3, bias.shape[1], -1))
            query, key, value = parts.permute(2, 0, 3, 1, 4)
            mixed = _attend(query, key, value, bias).transpose(1, 2).flatten(2)
            states = layer.feed_forward(states + layer.mix(mixed))
        return states


def _layer_within(block: Block) -> EncoderLayer:
    attending, feed_forward = block.layer
    attention = attending.SelfAttention

    def project(states: Tensor) -> Tensor:
        normed = attending.layer_norm(states)
        return torch.cat([attention.q(normed), attention.k(normed), attention.v(normed)], -1)

    return EncoderLayer(project, lambda mixed: attending.dropout(attention.o(mixed)), feed_forward)


def _attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
    if torch.is_autocast_enabled("cpu"):  # There, the fused kernel is the slower one.
        return (query @ key.mT + bias).softmax(-1) @ value
    return scaled_dot_product_attention(query, key, value, bias.to(query.dtype), scale=1.0)


def padded(rows: Sequence[Sequence[int]], device: torch.device, side: str = "right") -> Tensor:
    tensors = [torch.tensor(row, dtype=torch.long) for row in rows]
    return pad_sequence(tensors, True, IGNORED, side).to(device)
