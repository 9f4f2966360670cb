"""The device's part of a search step: from all scores to the few that the searches want.

However many articles and searches there are, the host reads one tensor back.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from mhnhg.t5.output import largest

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


class Offer(NamedTuple):
    tokens: list[int]
    scores: list[float]
    """Their log probabilities. For a draw, among the tokens that are allowed."""
    drawn: list[float]
    """The scores plus Gumbel noise, for a draw. The largest comes first."""
    named: list[float]


class Offers:
    def __init__(self, forbidden: Sequence[Sequence[int]], size: int, device: torch.device) -> None:
        """`forbidden` has the tokens to leave out without digits, and then with them."""
        bans = torch.zeros(len(forbidden), size)
        for ban, tokens in zip(bans, forbidden, strict=True):
            ban[list(tokens)] = -math.inf
        self._bans = bans.to(device)

    @cached_property
    def _noise(self) -> Tensor:
        """[draws, vocabulary]: windows on one fixed run of Gumbel noise. A draw is then one number,
        which gives the same noise in any batch and on any device."""
        size = self._bans.shape[1]
        run = np.random.RandomState(0).gumbel(size=DRAWS + size)
        return torch.from_numpy(run).to(self._bans.device, torch.float32).unfold(0, size, 1)

    def make(self, scores: Tensor, rows: Sequence[int], wishes: Sequence[Wish]) -> list[Offer]:
        """`scores` is [openings, vocabulary], and `rows` has each wish's opening."""

        def sent(numbers: object) -> Tensor:
            return torch.tensor(numbers, dtype=torch.long, device=scores.device)

        at = sent(rows)
        allowed = scores.index_select(0, at)
        allowed += self._bans.index_select(0, sent([wish.digits for wish in wishes]))
        mass = scores.new_zeros(len(wishes), 1)
        if draws := {i: wish.draw for i, wish in enumerate(wishes) if wish.draw is not None}:
            sampled = sent(list(draws))
            mass[sampled] = allowed.index_select(0, sampled).logsumexp(1, keepdim=True)
            allowed.index_add_(0, sampled, self._noise[sent(list(draws.values()))])
        drawn, tokens = largest(allowed, max(wish.likeliest for wish in wishes))
        named = np.zeros((len(wishes), max(len(wish.named) for wish in wishes)), np.int64)
        for row, wish in zip(named, wishes, strict=True):
            row[: len(wish.named)] = wish.named
        exact = scores[at[:, None], torch.cat([tokens, sent(named)], 1)]
        table = torch.cat([tokens.float(), drawn - mass, exact - mass], 1).cpu().numpy()
        parts = np.split(table, tokens.shape[1] * np.arange(1, 4), axis=1)
        counts = np.minimum([wish.likeliest for wish in wishes], (parts[1] > -math.inf).sum(1))
        return [
            Offer(
                ids[:n].astype(int).tolist(),
                plain[:n].tolist(),
                noisy[:n].tolist(),
                others[: len(wish.named)].tolist(),
            )
            for wish, n, ids, noisy, plain, others in zip(wishes, counts, *parts, strict=True)
        ]
