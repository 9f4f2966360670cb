"""From the decoder's states to the likely tokens."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from mhnhg.folders.transformers_types import Layer

_EXACT_LOGITS = 24
_BLOCK = 64


def largest(scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`topk` of [rows, vocabulary], several times faster on a CPU: the largest scores all lie in
    the blocks that have the largest maxima."""
    blocks = scores.view(len(scores), -1, size := math.gcd(scores.shape[1], _BLOCK))
    best = blocks.amax(2).topk(min(count, blocks.shape[1]), sorted=False).indices
    near = blocks[torch.arange(len(scores), device=scores.device)[:, None], best].flatten(1)
    values, at = near.topk(min(count, near.shape[1]))
    return values, best.gather(1, at // size) * size + at % size


@dataclass(frozen=True)
class Int8Output:
    """In int8, the output layer would add more error than all the others. So int8 only finds the
    likely tokens, whose logits are then exact."""

    rough: Layer
    weight: Tensor

    def __call__(self, states: Tensor) -> Tensor:
        """[rows, d] to [rows, vocabulary]."""
        logits = self.rough(states)
        _, tokens = largest(logits, _EXACT_LOGITS)
        rows = torch.nn.functional.embedding(tokens, self.weight).float()
        exact = rows.mul_(states[:, None]).sum(-1)
        return logits.scatter_(1, tokens, exact)
