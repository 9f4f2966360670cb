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
    num_heads: int
    num_layers: int
    vocab_size: int
    decoder_start_token_id: int
    is_gated_act: bool
    scale_decoder_outputs: bool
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


class GatedDense(nn.Module):
    wi_1: Weighted
    wo: Weighted


class Sublayer(nn.Module):
    """A block's first has `SelfAttention`, its last `DenseReluDense`, and a decoder's middle one
    `EncDecAttention`."""

    layer_norm: Weighted
    dropout: Layer
    SelfAttention: Attention
    EncDecAttention: Attention
    DenseReluDense: GatedDense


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
    lm_head: Weighted
    prepare_decoder_input_ids_from_labels: Layer
