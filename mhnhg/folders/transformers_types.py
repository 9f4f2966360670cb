"""What is used of transformers' networks, whose own types say little.

These classes only declare, and are never instantiated. A test holds them to a real T5.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

import torch
from torch import Tensor, nn

Layer = Callable[[Tensor], Tensor]


class Output(Protocol):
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
    q: Weighted
    k: Weighted
    v: Weighted
    o: Weighted
    n_heads: int
    compute_bias: Callable[[int, int], Tensor]


class Dense(nn.Module):
    """A gated one has `wi_0` and `wi_1`, and any other has `wi`."""

    wi: Weighted
    wi_0: Weighted
    wi_1: Weighted
    wo: Weighted


class Sublayer(nn.Module):
    """A block's first has `SelfAttention`, its last `DenseReluDense`, and a decoder's middle one
    `EncDecAttention`."""

    layer_norm: Weighted
    dropout: Layer
    SelfAttention: Attention
    EncDecAttention: Attention
    DenseReluDense: Dense
    __call__: Callable[..., Tensor]


class Block(nn.Module):
    layer: Sequence[Sublayer]


class Stack(nn.Module):
    config: Config
    embed_tokens: Layer
    block: Sequence[Block]
    final_layer_norm: Weighted
    dropout: Layer


class T5(Network):
    config: Config
    encoder: Stack
    decoder: Stack
    shared: Weighted
    lm_head: Weighted
    prepare_decoder_input_ids_from_labels: Layer


def output_scale(t5: T5) -> float:
    """For the decoder's last states. mT5 has no such setting, and never scales."""
    return t5.config.d_model**-0.5 if getattr(t5.config, "scale_decoder_outputs", False) else 1.0
