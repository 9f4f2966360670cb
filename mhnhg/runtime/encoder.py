"""T5's encoder, which can stop at any layer so that MH-NHG can join two texts there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from torch.nn.utils.rnn import pad_sequence

from calc.preemption import preemption_point
from mhnhg.folders.transformers_types import T5, Block, Layer

MASKED = -1e9  # Not the lowest float32, which would become infinite in bfloat16.
IGNORED = -100


@dataclass(frozen=True)
class EncoderLayer:
    """The functions that make up one transformer layer."""

    qkv: Layer
    """Applies the layer norm, and projects to concatenated queries, keys and values."""
    attention_output: Layer
    feed_forward: Layer
    """Includes its layer norm and its residual connection."""


@dataclass(frozen=True)
class Encoder:
    """T5's encoder. A `mask` is [texts, tokens], and false at padding."""

    embed: Layer
    layers: Sequence[EncoderLayer]
    norm: Layer
    gains: Tensor
    """The final layer norm's weights, [d]."""
    position_bias: Callable[[int], Tensor]
    """Maps a length to the attention bias, [1, heads, length, length]."""

    @classmethod
    def within(cls, t5: T5) -> "Encoder":
        """Wrap the layers of a transformers model that is being trained, without copying them."""
        stack = t5.encoder
        first = stack.block[0].layer[0].SelfAttention
        return cls(
            lambda ids: stack.dropout(stack.embed_tokens(ids)),
            list(map(_layer_within, stack.block)),
            lambda states: stack.dropout(stack.final_layer_norm(states)),
            stack.final_layer_norm.weight,
            lambda length: first.compute_bias(length, length).contiguous(),
        )

    def __call__(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        """Encode ids, [texts, tokens], to states, [texts, tokens, d]."""
        return self.upper_states(self.lower_states(ids, mask, 0), mask, 0)

    def lower_states(self, ids: Tensor, mask: Tensor | None, top: int) -> Tensor:
        """Run all but the `top` layers."""
        return self._run_layers(self.layers[: len(self.layers) - top], self.embed(ids), mask)

    def upper_states(self, states: Tensor, mask: Tensor | None, top: int) -> Tensor:
        """Run the `top` layers and the final layer norm."""
        return self.norm(self._run_layers(self.layers[len(self.layers) - top :], states, mask))

    def _run_layers(
        self, layers: Sequence[EncoderLayer], states: Tensor, mask: Tensor | None
    ) -> Tensor:
        if not layers:
            return states
        bias = self.position_bias(states.shape[1])
        if mask is not None:
            bias = bias.masked_fill(~mask[:, None, None, :], MASKED)
        for layer in layers:
            preemption_point()
            parts = torch.unflatten(layer.qkv(states), -1, (3, bias.shape[1], -1))
            query, key, value = parts.permute(2, 0, 3, 1, 4)
            mixed = _attend(query, key, value, bias).transpose(1, 2).flatten(2)
            states = layer.feed_forward(states + layer.attention_output(mixed))
        return states


def _layer_within(block: Block) -> EncoderLayer:
    attending, feed_forward = block.layer
    attention = attending.SelfAttention

    def qkv(states: Tensor) -> Tensor:
        normed = attending.layer_norm(states)
        return torch.cat([attention.q(normed), attention.k(normed), attention.v(normed)], -1)

    return EncoderLayer(qkv, lambda mixed: attending.dropout(attention.o(mixed)), feed_forward)


def _attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
    if torch.is_autocast_enabled("cpu"):  # The fused kernel is slower in bfloat16 on a CPU.
        return (query @ key.mT + bias).softmax(-1) @ value
    return scaled_dot_product_attention(query, key, value, bias.to(query.dtype), scale=1.0)


def padded(rows: Sequence[Sequence[int]], device: torch.device, side: str = "right") -> Tensor:
    """Stack rows of ids, padded with `IGNORED`."""
    tensors = [torch.tensor(row, dtype=torch.long) for row in rows]
    return pad_sequence(tensors, True, IGNORED, side).to(device)
