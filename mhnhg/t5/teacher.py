"""T5's decoder as it learns: it is given whole targets, and says how likely their tokens are.

It runs on the layers of a transformers model, and does less work than that model's own pass. No
padding goes through a linear layer, a source's targets share what they have in common, and no keys
or values are made of the source: a headline's few queries are carried to its states instead.
"""

from collections.abc import Sequence
from typing import cast

import torch
from peft.tuners.lora import Linear as Adapted
from torch import Tensor

from mhnhg.t5.encoder import ABSENT, IGNORED, padded
from mhnhg.t5.parts import T5, Attention, Weighted, output_scale

Targets = Sequence[Sequence[Sequence[int]]]
"""Each source's targets."""


def log_likelihoods(t5: T5, memory: Tensor, present: Tensor, targets: Targets) -> Tensor:
    """log P(target | source), for every target in turn. `memory` is [sources, tokens, d]."""
    stack, tree = t5.decoder, _Tree(t5, targets)
    absent = torch.where(present, 0.0, ABSENT)[:, None]
    if torch.is_autocast_enabled(memory.device.type):  # Once, and not in every layer.
        memory = memory.bfloat16()
    states = stack.dropout(stack.embed_tokens(tree.last))
    for own, cross, feed_forward in (block.layer for block in stack.block):
        states = states + own.dropout(tree.attend(own.SelfAttention, own.layer_norm(states)))
        read = tree.read(cross.EncDecAttention, cross.layer_norm(states), memory, absent)
        states = feed_forward(states + cross.dropout(read))
    logits = t5.lm_head(stack.dropout(stack.final_layer_norm(states)) * output_scale(t5))
    each = logits.float().log_softmax(-1)[tree.rows.clamp(min=0), tree.tokens.clamp(min=0)]
    return (each * (tree.tokens != IGNORED)).sum(1)


class _Tree:
    """The targets' distinct openings. They are rows, and are padded only to attend."""

    def __init__(self, t5: T5, targets: Targets) -> None:
        device, start = t5.device, t5.config.decoder_start_token_id
        paths = [[[tuple(ids[:n]) for n in range(len(ids))] for ids in own] for own in targets]
        distinct = [list(dict.fromkeys(opening for p in own for opening in p)) for own in paths]
        rows = [(source, opening) for source, own in enumerate(distinct) for opening in own]
        row_of = {pair: row for row, pair in enumerate(rows)}
        self.last = torch.tensor([o[-1] if o else start for _, o in rows], device=device)
        self.tokens = padded([ids for own in targets for ids in own], device)
        self.rows = padded(
            [[row_of[at, o] for o in path] for at, own in enumerate(paths) for path in own], device
        )
        depths = padded([list(map(len, own)) for own in distinct], device)
        self._real, depths = depths != IGNORED, depths.clamp(min=0)
        width, deepest = depths.shape[1], self.tokens.shape[1]
        sees = [
            [[mine[: len(other)] == other for other in own] for mine in own]
            for own in (own + [(IGNORED,)] * (width - len(own)) for own in distinct)
        ]
        by_depth = t5.decoder.block[0].layer[0].SelfAttention.compute_bias(deepest, deepest)[0]
        bias = by_depth[:, depths[:, :, None], depths[:, None]].transpose(0, 1)
        self._bias = bias.masked_fill(~torch.tensor(sees, device=device)[:, None], ABSENT)

    def attend(self, attention: Attention, states: Tensor) -> Tensor:
        query, key, value = (
            self._heads(f(states)) for f in (attention.q, attention.k, attention.v)
        )
        return attention.o(self._rows((query @ key.mT + self._bias).softmax(-1) @ value))

    def read(self, attention: Attention, states: Tensor, memory: Tensor, absent: Tensor) -> Tensor:
        query = self._heads(attention.q(states))
        keys, values = (
            _matrix(layer).unflatten(0, (query.shape[1], -1))
            for layer in (attention.k, attention.v)
        )
        carried = torch.einsum("shrk,hkd->shrd", query, keys)
        mixed = (carried.flatten(1, 2) @ memory.mT + absent).softmax(-1) @ memory
        return attention.o(
            self._rows(torch.einsum("shrd,hkd->shrk", mixed.view(carried.shape), values))
        )

    def _heads(self, states: Tensor) -> Tensor:
        """From [rows, heads * d_kv] to [sources, heads, openings, d_kv]."""
        spread = states.new_zeros(*self._real.shape, states.shape[1])
        spread[self._real] = states
        return torch.unflatten(spread, -1, (self._bias.shape[1], -1)).transpose(1, 2)

    def _rows(self, heads: Tensor) -> Tensor:
        return heads.transpose(1, 2)[self._real].flatten(1)


def _matrix(layer: Weighted) -> Tensor:
    if not isinstance(layer, Adapted):
        return layer.weight
    up, down = (cast(Weighted, half["default"]).weight for half in (layer.lora_B, layer.lora_A))
    return torch.addmm(layer.weight, up, down, alpha=layer.scaling["default"])
