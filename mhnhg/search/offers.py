"""The device's part of a search step: from all scores to the few that the searches want.

However many articles and searches there are, the host reads one tensor back.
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
        """[draws, vocabulary]: windows on one fixed run of Gumbel noise. A draw is then one number,
        which gives the same noise in any batch and on any device."""
        run = np.random.RandomState(0).gumbel(size=DRAWS + self._size).astype(np.float32)
        return torch.from_numpy(run).to(self._device).unfold(0, self._size, 1)

    def make(self, scores: Tensor, rows: Sequence[int], wishes: Sequence[Wish]) -> list[Offer]:
        """`scores` is [openings, vocabulary], and `rows` has each wish's opening."""
        sent = self._sent
        allowed = scores.index_select(0, at := sent(rows)).index_fill_(1, self._barred, -math.inf)
        if wordy := [i for i, wish in enumerate(wishes) if not wish.digits]:
            allowed[sent(wordy)[:, None], self._digits] = -math.inf
        mass = scores.new_zeros(len(wishes), 1)
        if draws := {i: wish.draw for i, wish in enumerate(wishes) if wish.draw is not None}:
            sampled = sent(list(draws))
            mass[sampled] = allowed.index_select(0, sampled).logsumexp(1, keepdim=True)
            heat = scores.new_tensor([wishes[i].temperature for i in draws])[:, None]
            allowed.index_add_(0, sampled, self._noise[sent(list(draws.values()))].mul_(heat))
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
