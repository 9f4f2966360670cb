"""Type declarations for the parts of transformers' models that numhg uses.

These classes are never instantiated. A test compares them with a real T5.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

import torch
from torch import Tensor, nn

Layer = Callable[[Tensor], Tensor]


class Output(Protocol):
    """What a transformers model returns."""

    logits: Tensor
    loss: Tensor
    last_hidden_state: Tensor


class Network(nn.Module):
    """Any transformers model, bare or wrapped by peft."""

    device: torch.device
    dtype: torch.dtype
    save_pretrained: Callable[[Path], None]
    __call__: Callable[..., Output]


class Config(Protocol):
    """A T5's configuration."""

    d_model: int
    num_layers: int
    decoder_start_token_id: int
    is_gated_act: bool
    dense_act_fn: str
    layer_norm_epsilon: float
    relative_attention_max_distance: int
    _attn_implementation: str


class Weighted(nn.Module):
    """A linear layer, or a norm."""

    weight: nn.Parameter
    __call__: Callable[..., Tensor]


class Attention(nn.Module):
    """A T5 attention layer."""

    q: Weighted
    k: Weighted
    v: Weighted
    o: Weighted
    n_heads: int
    compute_bias: Callable[[int, int], Tensor]


class Dense(nn.Module):
    """A feed-forward layer. It has `wi_0` and `wi_1` if it is gated, and otherwise `wi`."""

    wi: Weighted
    wi_0: Weighted
    wi_1: Weighted
    wo: Weighted


class Sublayer(nn.Module):
    """A sublayer of a block: self-attention, cross-attention or feed-forward."""

    layer_norm: Weighted
    dropout: Layer
    SelfAttention: Attention
    EncDecAttention: Attention
    DenseReluDense: Dense
    __call__: Callable[..., Tensor]


class Block(nn.Module):
    """One transformer block."""

    layer: Sequence[Sublayer]


class Stack(nn.Module):
    """T5's encoder or decoder."""

    config: Config
    embed_tokens: Layer
    block: Sequence[Block]
    final_layer_norm: Weighted
    dropout: Layer


class T5(Network):
    """A T5 with its output layer."""

    config: Config
    encoder: Stack
    decoder: Stack
    shared: Weighted
    lm_head: Weighted
    prepare_decoder_input_ids_from_labels: Layer


def output_scale(t5: T5) -> float:
    """Return the factor on the decoder's last states. mT5 has no such setting, and gets 1."""
    return t5.config.d_model**-0.5 if getattr(t5.config, "scale_decoder_outputs", False) else 1.0
