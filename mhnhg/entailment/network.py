"""DeBERTa-v3's forward pass (He et al., 2021), over layers that are trained or exported.

It gives transformers' result in about half the time on short texts: nothing is padded, only the
distances that occur are scored, and the last layer is worked out for the first token alone.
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


class Distances(NamedTuple):
    """A layer's view of how far apart two tokens stand: [distances, width] each."""

    queries: Tensor
    keys: Tensor


@dataclass(frozen=True)
class EntailmentLayer:
    project: Layer
    """To queries, keys and values, side by side."""
    distances: Callable[[], Distances]
    finish: Callable[[Tensor, Tensor], Tensor]
    """From what was attended to, and the states that asked, to the layer's output."""


@dataclass(frozen=True)
class Entailment:
    embed: Layer
    layers: Sequence[EntailmentLayer]
    classify: Layer
    """From each first token's last state to [pairs, labels]."""
    buckets: Tensor
    """[MAX_TOKENS, MAX_TOKENS]: the row of the distances that each pair of places uses."""
    heads: int
    label: int
    """Entailment's."""
    device: torch.device

    def __call__(self, pairs: Sequence[Sequence[int]]) -> Tensor:
        """[pairs]: the log odds that each premise entails its hypothesis."""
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

    def _span(self, asking: int, length: int) -> tuple[slice, Tensor]:
        """The distances that a text uses, and [heads, asking, length] places among those."""
        table = self.buckets[:asking, :length]
        nearest, furthest = int(table[0, -1]), int(table[-1, 0])
        places = (table - nearest).to(self.device).expand(self.heads, -1, -1)
        return slice(nearest, furthest + 1), places

    def _attend(
        self, layer: EntailmentLayer, states: Tensor, spans: Sequence[tuple[slice, Tensor]]
    ) -> Tensor:
        """Each text attends to itself. `states` is [all their tokens, width]."""
        parts = layer.project(states).view(len(states), 3, self.heads, -1).permute(1, 2, 0, 3)
        far_queries, far_keys = (
            table.view(len(table), self.heads, -1).transpose(0, 1) for table in layer.distances()
        )
        scale = 1 / math.sqrt(3 * parts.shape[-1])
        texts = parts.split_with_sizes([places.shape[2] for _, places in spans], 2)
        attended = []
        for (query, key, value), (used, places) in zip(texts, spans, strict=True):
            query = query[:, : places.shape[1]]
            from_query = (query @ far_keys[:, used].mT).gather(2, places)
            from_key = (far_queries[:, used] @ key.mT).gather(1, places)
            bias = (from_query + from_key) * scale
            mixed = scaled_dot_product_attention(
                query[None], key[None], value[None], bias[None], scale=scale
            )
            attended.append(mixed[0].transpose(0, 1).flatten(1))
        return torch.cat(attended)


def pair_ids(tokenizer: Tokenizer, premise: str, hypothesis: str) -> list[int]:
    encoded = tokenizer(premise, text_pair=hypothesis, truncation=True, max_length=MAX_TOKENS)
    return encoded["input_ids"]
