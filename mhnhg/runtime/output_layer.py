"""The decoder's output layer, and a fast top-k over its scores."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from mhnhg.folders.transformers_types import Layer

_EXACT_LOGITS = 24
_BLOCK = 64


def largest(scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Return `topk` of [rows, vocabulary], several times faster than torch does on a CPU.

    The k largest scores all lie in the k blocks that have the largest maxima.
    """
    blocks = scores.view(len(scores), -1, size := math.gcd(scores.shape[1], _BLOCK))
    best = blocks.amax(2).topk(min(count, blocks.shape[1]), sorted=False).indices
    near = blocks[torch.arange(len(scores), device=scores.device)[:, None], best].flatten(1)
    values, at = near.topk(min(count, near.shape[1]))
    return values, best.gather(1, at // size) * size + at % size


@dataclass(frozen=True)
class Int8Output:
    """An output layer that finds the likely tokens in int8, and recomputes their logits exactly.

    In plain int8, this layer would add more error than all the others together. Scoring only the
    article's tokens and the common ones would be faster, but many headlines need other tokens.
    """

    rough: Layer
    weight: Tensor

    def __call__(self, states: Tensor) -> Tensor:
        """Map states, [rows, d], to logits, [rows, vocabulary]."""
        logits = self.rough(states)
        _, tokens = largest(logits, _EXACT_LOGITS)
        rows = torch.nn.functional.embedding(tokens, self.weight).float()
        exact = rows.mul_(states[:, None]).sum(-1)
        return logits.scatter_(1, tokens, exact)
