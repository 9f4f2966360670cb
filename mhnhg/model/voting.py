"""MH-NHG's voting network, in which hypotheses vote on each token that the decoder writes.

A node is a hypothesis with the decoder's state before each of its tokens. The decoder's current
state attends to those states (equations 2-4), and each node has a weight (8). The weighted sum
(9-10) is added to the log probabilities of the hypotheses' tokens.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from mhnhg.search.scoring import Trace

_MAX_BONUS = 4.0
_MIN_DISTANCE = 1e-3
# These multipliers let scalars and vectors share a learning rate with LoRA's matrices.
_SCALAR_RATE = 30.0
_VECTOR_RATE = 3.0


class Learned(nn.Module):
    """A parameter vector with an initial value, which learns `rate` times as fast as usual."""

    def __init__(self, start: Sequence[float], rate: float) -> None:
        super().__init__()
        self.rate = rate
        self.moved = nn.Parameter(torch.zeros(len(start)))
        self.register_buffer("start", torch.tensor(start), persistent=False)

    def forward(self) -> Tensor:
        """Return the vector's current value."""
        return self.get_buffer("start") + self.rate * self.moved


class Voting(nn.Module):
    """The voting network's parameters, whose names are fixed by stored weights.

    `metric` scales the states before they are compared, and `reach` turns their distance into
    attention. `strength` and `need` set how much the votes count at a given state. `selection` and
    `look` weight the nodes, by three summary features and by their mean state.
    """

    def __init__(self, d: int) -> None:
        super().__init__()
        self.metric, self.need, self.look = (Learned([0.0] * d, _VECTOR_RATE) for _ in range(3))
        self.reach = Learned([-3.0, 1.0], _SCALAR_RATE)
        self.strength = Learned([0.0], _SCALAR_RATE)
        self.selection = Learned([0.0] * 3, _SCALAR_RATE)
        self.scale = Learned([-1.0], _SCALAR_RATE)  # The log of the loss's own temperature.

    def forward(self, nodes: Sequence[Trace]) -> "Votes":
        """Turn one article's nodes into votes."""
        states = torch.cat([node.states for node in nodes]).float()
        weights = self.log_weights(nodes).exp()
        owners, shares = [], []
        for at, node in enumerate(nodes):
            repeats = Counter(node.ids)
            owners += [at] * len(node.ids)
            shares += [1 / repeats[token] for token in node.ids]
        tokens = torch.tensor([token for node in nodes for token in node.ids], device=states.device)
        return Votes(
            self, weights, self.key(states), tokens, weights[owners] * weights.new_tensor(shares)
        )

    def log_weights(self, nodes: Sequence[Trace]) -> Tensor:
        """Compute equation 8: log gamma, [nodes]."""
        means = torch.stack([normalize(node.states.float()).mean(0) for node in nodes])
        sets = [set(node.ids) for node in nodes]
        signs = [
            (
                5
                * sum(2 * len(tokens & other) / (len(tokens) + len(other)) for other in sets)
                / len(sets),
                node.hypothesis.log_probability / len(node.ids),
                math.log(len(node.ids)),
            )
            for node, tokens in zip(nodes, sets, strict=True)
        ]
        scores: Tensor = means.new_tensor(signs) @ self.selection() + means @ self.look()
        return scores.log_softmax(0)

    def key(self, states: Tensor) -> Tensor:
        """Map decoder states to unit vectors, for cosine similarity."""
        return normalize(states * self.metric().exp())


@dataclass(frozen=True)
class Votes:
    """One article's nodes, as a guide for its searches. n is their total number of tokens."""

    network: Voting
    weights: Tensor
    """gamma, [nodes]"""
    keys: Tensor
    """[n, d]"""
    tokens: Tensor
    shares: Tensor
    """Each node's weight, divided among the repeats of a token in that node, [n]."""

    def __call__(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """Return the nodes' tokens, [n], and their bonus at each decoder state, [rows, n]."""
        network, states = self.network, states.float()
        distance = (1 - network.key(states) @ self.keys.T).clamp(min=0) + _MIN_DISTANCE
        offset, slope = network.reach()
        closeness = (offset - slope * distance.log()).sigmoid()
        strength = (network.strength() + normalize(states) @ network.need()).sigmoid()
        return self.tokens, _MAX_BONUS * strength[:, None] * closeness * self.shares

    def gains(self, traces: Sequence[Trace]) -> Tensor:
        """Return the total bonus of each text's tokens, [texts]."""
        if not traces:
            return self.weights[:0]
        tokens, each = self(torch.cat([trace.states for trace in traces]))
        written = tokens.new_tensor([token for trace in traces for token in trace.ids])
        by_token = (each * (written[:, None] == tokens)).sum(1)
        by_text = torch.split(by_token, [len(trace.ids) for trace in traces])
        return torch.stack([part.sum() for part in by_text])
