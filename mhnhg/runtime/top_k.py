"""Selecting, on the device, the few token scores that the searches need at each step.

The host reads back one tensor, however many articles and searches there are.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from mhnhg.runtime.output_layer import largest

NOISE_OFFSETS = 2**20


class TopKRequest(NamedTuple):
    """Which next tokens a search needs scored after one prefix."""

    k: int
    """How many of the likeliest tokens to return."""
    digits: bool = True
    """Whether those tokens may contain a digit."""
    named: Sequence[int] = ()
    """Further tokens to score, however unlikely they are."""
    noise_offset: int | None = None
    """Given a number below `NOISE_OFFSETS`, the k tokens are sampled without replacement."""
    temperature: float = 1.0
    """The temperature for sampling."""


class TokenScores(NamedTuple):
    """The answer to a `TopKRequest`."""

    tokens: list[int]
    scores: list[float]
    """The tokens' log probabilities. In sampling they are normalized over the allowed tokens."""
    perturbed: list[float]
    """In sampling, the scores plus Gumbel noise. The largest comes first."""
    named: list[float]


class TopK:
    """Answers batches of top-k requests."""

    def __init__(
        self, forbidden: Sequence[int], digits: Sequence[int], size: int, device: torch.device
    ) -> None:
        """Never return `forbidden` tokens, and return `digits` only to requests that allow them."""
        self._size, self._device = size, device
        self._forbidden, self._digits = self._on_device(forbidden), self._on_device(digits)

    def _on_device(self, numbers: object) -> Tensor:
        return torch.tensor(numbers, dtype=torch.long, device=self._device)

    @cached_property
    def _noise(self) -> Tensor:
        """A fixed sequence of Gumbel noise, so that an offset gives the same noise everywhere."""
        run = np.random.RandomState(0).gumbel(size=NOISE_OFFSETS + self._size).astype(np.float32)
        return torch.from_numpy(run).to(self._device)

    def _add_noise(self, allowed: Tensor, requests: Sequence[TopKRequest]) -> Tensor:
        """Add noise to the rows that are sampled.

        Return the log of each such row's total probability, and 0 for other rows, [requests, 1].
        """
        is_sampled = self._on_device(
            [request.noise_offset is not None for request in requests]
        ).bool()[:, None]
        temperatures = allowed.new_tensor([request.temperature for request in requests])[:, None]
        # This is `logsumexp`, which is itself several times slower.
        mass = allowed.amax(1, keepdim=True) - allowed.log_softmax(1).amax(1, keepdim=True)
        noise = torch.stack(
            [self._noise.narrow(0, request.noise_offset or 0, self._size) for request in requests]
        )
        allowed.addcmul_(noise, temperatures * is_sampled)
        return mass.where(is_sampled, 0.0)

    def make(
        self, scores: Tensor, rows: Sequence[int], requests: Sequence[TopKRequest]
    ) -> list[TokenScores]:
        """Answer each request from its row of `scores`, which is [prefixes, vocabulary]."""
        on_device = self._on_device
        allowed = scores.index_select(0, at := on_device(rows)).index_fill_(
            1, self._forbidden, -math.inf
        )
        if digitless := [i for i, request in enumerate(requests) if not request.digits]:
            allowed[on_device(digitless)[:, None], self._digits] = -math.inf
        mass = scores.new_zeros(len(requests), 1)
        if any(request.noise_offset is not None for request in requests):
            mass = self._add_noise(allowed, requests)
        perturbed, tokens = largest(allowed, max(request.k for request in requests))
        named = np.zeros((len(requests), max(len(request.named) for request in requests)), np.int64)
        for row, request in enumerate(requests):
            if request.named:
                named[row, : len(request.named)] = request.named
        exact = scores[at[:, None], torch.cat([tokens, on_device(named)], 1)]
        table = torch.cat([tokens.float(), perturbed - mass, exact - mass], 1).cpu().numpy()
        ids, noisy, plain, others = np.split(table, tokens.shape[1] * np.arange(1, 4), axis=1)
        counts = np.minimum([request.k for request in requests], (noisy > -math.inf).sum(1))
        return list(
            map(
                TokenScores,
                _shortened(ids.astype(int), counts),
                _shortened(plain, counts),
                _shortened(noisy, counts),
                _shortened(others, np.array([len(request.named) for request in requests])),
            )
        )


def _shortened(table: NDArray[Any], lengths: NDArray[np.int64]) -> list[list[Any]]:
    """Convert a table to lists, with each row cut to its length."""
    rows: list[list[Any]] = table.tolist()
    for row in np.flatnonzero(lengths < table.shape[1]).tolist():
        del rows[row][lengths[row] :]
    return rows
