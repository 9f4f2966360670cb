"""The device's part of a search step: from all scores to the few that the searches want.

However many articles and searches it is given, the host reads one tensor back.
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

DRAWS = 2**20


class Wish(NamedTuple):
    """What a search wants to know of the token after one opening."""

    likeliest: int
    """How many of the likeliest tokens."""
    digits: bool = True
    """Whether those may hold a digit."""
    named: Sequence[int] = ()
    """Other tokens, to be scored however unlikely."""
    draw: int | None = None
    """A number under `DRAWS`, to sample without replacement in place of taking the likeliest."""
    temperature: float = 1.0
    """For a draw."""


class Offer(NamedTuple):
    tokens: list[int]
    scores: list[float]
    """Their log probabilities. For a draw, among the tokens that are allowed."""
    drawn: list[float]
    """The scores plus Gumbel noise, for a draw. The largest comes first."""
    named: list[float]


class Offers:
    def __init__(
        self, barred: Sequence[int], digits: Sequence[int], size: int, device: torch.device
    ) -> None:
        """`barred` tokens are never among the likeliest, and `digits` only on a wish."""
        self._size, self._device = size, device
        self._barred, self._digits = self._sent(barred), self._sent(digits)

    def _sent(self, numbers: object) -> Tensor:
        return torch.tensor(numbers, dtype=torch.long, device=self._device)

    @cached_property
    def _noise(self) -> Tensor:
        """One fixed run of Gumbel noise. A draw is a place in it, and so gives the same noise in
        any batch and on any device."""
        run = np.random.RandomState(0).gumbel(size=DRAWS + self._size).astype(np.float32)
        return torch.from_numpy(run).to(self._device)

    def _add_noise(self, allowed: Tensor, wishes: Sequence[Wish]) -> Tensor:
        """To the rows of the wishes that draw. It gives the log of each such row's total
        probability, and 0 for the others: [wishes, 1]."""
        is_drawn = self._sent([wish.draw is not None for wish in wishes]).bool()[:, None]
        heat = allowed.new_tensor([wish.temperature for wish in wishes])[:, None]
        # This is `logsumexp`, which is itself several times slower.
        mass = allowed.amax(1, keepdim=True) - allowed.log_softmax(1).amax(1, keepdim=True)
        noise = torch.stack([self._noise.narrow(0, wish.draw or 0, self._size) for wish in wishes])
        allowed.addcmul_(noise, heat * is_drawn)
        return mass.where(is_drawn, 0.0)

    def make(self, scores: Tensor, rows: Sequence[int], wishes: Sequence[Wish]) -> list[Offer]:
        """`scores` is [openings, vocabulary], and `rows` has each wish's opening."""
        sent = self._sent
        allowed = scores.index_select(0, at := sent(rows)).index_fill_(1, self._barred, -math.inf)
        if wordy := [i for i, wish in enumerate(wishes) if not wish.digits]:
            allowed[sent(wordy)[:, None], self._digits] = -math.inf
        mass = scores.new_zeros(len(wishes), 1)
        if any(wish.draw is not None for wish in wishes):
            mass = self._add_noise(allowed, wishes)
        drawn, tokens = largest(allowed, max(wish.likeliest for wish in wishes))
        named = np.zeros((len(wishes), max(len(wish.named) for wish in wishes)), np.int64)
        for row, wish in enumerate(wishes):
            if wish.named:
                named[row, : len(wish.named)] = wish.named
        exact = scores[at[:, None], torch.cat([tokens, sent(named)], 1)]
        table = torch.cat([tokens.float(), drawn - mass, exact - mass], 1).cpu().numpy()
        ids, noisy, plain, others = np.split(table, tokens.shape[1] * np.arange(1, 4), axis=1)
        counts = np.minimum([wish.likeliest for wish in wishes], (noisy > -math.inf).sum(1))
        return list(
            map(
                Offer,
                _shortened(ids.astype(int), counts),
                _shortened(plain, counts),
                _shortened(noisy, counts),
                _shortened(others, np.array([len(wish.named) for wish in wishes])),
            )
        )


def _shortened(table: NDArray[Any], lengths: NDArray[np.int64]) -> list[list[Any]]:
    """Each row's first numbers. Most rows are wanted whole, and numpy lists those at once."""
    rows: list[list[Any]] = table.tolist()
    for row in np.flatnonzero(lengths < table.shape[1]).tolist():
        del rows[row][lengths[row] :]
    return rows
