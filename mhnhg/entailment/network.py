"""DeBERTa-v3's forward pass (He et al., 2021), over trainable or exported layers.

On short texts it gives transformers' result in about half the time. Nothing is padded, only the
relative positions that occur are scored, and the last layer runs for the first token alone.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from calc.preemption import preemption_point
from mhnhg.folders.transformers_types import Layer
from mhnhg.text.tokenizer import Tokenizer

MAX_TOKENS = 512


class RelativePositions(NamedTuple):
    """One layer's projected relative-position embeddings, each [buckets, width]."""

    queries: Tensor
    keys: Tensor


@dataclass(frozen=True)
class EntailmentLayer:
    """The functions that make up one transformer layer."""

    qkv: Layer
    """Projects states to concatenated queries, keys and values."""
    distances: Callable[[], RelativePositions]
    finish: Callable[[Tensor, Tensor], Tensor]
    """Takes the attention's output and the residual, and returns the layer's output."""


@dataclass(frozen=True)
class Entailment:
    """A DeBERTa-v3 classifier that scores pairs of a premise and a hypothesis."""

    embed: Layer
    layers: Sequence[EntailmentLayer]
    classify: Layer
    """Maps each pair's first-token state to logits, [pairs, labels]."""
    buckets: Tensor
    """The relative-position bucket of each query and key, [MAX_TOKENS, MAX_TOKENS]."""
    heads: int
    label: int
    """The index of the entailment label."""
    device: torch.device

    def __call__(self, pairs: Sequence[Sequence[int]]) -> Tensor:
        """Return the log odds that each premise entails its hypothesis, [pairs]."""
        lengths = [len(ids) for ids in pairs]
        states = self.embed(torch.tensor(list(chain(*pairs)), device=self.device))
        *lower, top = self.layers
        spans = [self._span(length, length) for length in lengths]
        for layer in lower:
            preemption_point()
            states = layer.finish(self._attend(layer, states, spans), states)
        firsts = states[list(accumulate(lengths[:-1], initial=0))]
        spans = [self._span(1, length) for length in lengths]
        logits = self.classify(top.finish(self._attend(top, states, spans), firsts)).float()
        others = torch.cat([logits[:, : self.label], logits[:, self.label + 1 :]], 1)
        return logits[:, self.label] - others.logsumexp(1)

    def _span(self, queries: int, length: int) -> tuple[slice, Tensor]:
        """Return the buckets that a text uses, and indices into them, [heads, queries, length]."""
        table = self.buckets[:queries, :length]
        nearest, furthest = int(table[0, -1]), int(table[-1, 0])
        positions = (table - nearest).to(self.device).expand(self.heads, -1, -1)
        return slice(nearest, furthest + 1), positions

    def _attend(
        self, layer: EntailmentLayer, states: Tensor, spans: Sequence[tuple[slice, Tensor]]
    ) -> Tensor:
        """Run self-attention within each text. `states` is [all the texts' tokens, width]."""
        parts = layer.qkv(states).view(len(states), 3, self.heads, -1).permute(1, 2, 0, 3)
        relative_queries, relative_keys = (
            table.view(len(table), self.heads, -1).transpose(0, 1) for table in layer.distances()
        )
        scale = 1 / math.sqrt(3 * parts.shape[-1])
        texts = parts.split_with_sizes([positions.shape[2] for _, positions in spans], 2)
        attended = []
        for (query, key, value), (used, positions) in zip(texts, spans, strict=True):
            query = query[:, : positions.shape[1]]
            from_query = (query @ relative_keys[:, used].mT).gather(2, positions)
            from_key = (relative_queries[:, used] @ key.mT).gather(1, positions)
            bias = (from_query + from_key) * scale
            mixed = scaled_dot_product_attention(
                query[None], key[None], value[None], bias[None], scale=scale
            )
            attended.append(mixed[0].transpose(0, 1).flatten(1))
        return torch.cat(attended)


def pair_ids(tokenizer: Tokenizer, premise: str, hypothesis: str) -> list[int]:
    """Tokenize a premise and a hypothesis as one input."""
    encoded = tokenizer(premise, text_pair=hypothesis, truncation=True, max_length=MAX_TOKENS)
    return encoded["input_ids"]
