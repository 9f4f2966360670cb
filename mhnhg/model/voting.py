"""MH-NHG's voting network: hypotheses vote on each token that the decoder writes.

A node is a hypothesis as the decoder read it over the article, with a state before each token.
The decoder's own state attends to those (equations 2-4), and each node has a weight (8). The
weighted sum (9-10) is added to the log probabilities of the hypotheses' tokens.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from mhnhg.search.traces import Trace

_MOST_NATS = 4.0
_NEAREST = 1e-3
# So that a few numbers, and vectors, can share a learning rate with LoRA's matrices.
_NUMBER_PACE = 30.0
_VECTOR_PACE = 3.0


class Learned(nn.Module):
    def __init__(self, start: Sequence[float], pace: float) -> None:
        super().__init__()
        self.pace = pace
        self.moved = nn.Parameter(torch.zeros(len(start)))
        self.register_buffer("start", torch.tensor(start), persistent=False)

    def forward(self) -> Tensor:
        return self.get_buffer("start") + self.pace * self.moved


class Voting(nn.Module):
    def __init__(self, d: int) -> None:
        super().__init__()
        self.metric, self.need, self.look = (Learned([0.0] * d, _VECTOR_PACE) for _ in range(3))
        self.reach = Learned([-3.0, 1.0], _NUMBER_PACE)
        self.strength = Learned([0.0], _NUMBER_PACE)
        self.selection = Learned([0.0] * 3, _NUMBER_PACE)
        self.scale = Learned([-1.0], _NUMBER_PACE)  # The log of the loss's own temperature.

    def forward(self, nodes: Sequence[Trace]) -> "Ballot":
        states = torch.cat([node.states for node in nodes]).float()
        weights = self.log_weights(nodes).exp()
        owners, shares = [], []
        for at, node in enumerate(nodes):
            repeats = Counter(node.ids)
            owners += [at] * len(node.ids)
            shares += [1 / repeats[token] for token in node.ids]
        tokens = torch.tensor([token for node in nodes for token in node.ids], device=states.device)
        return Ballot(
            self, weights, self.key(states), tokens, weights[owners] * weights.new_tensor(shares)
        )

    def log_weights(self, nodes: Sequence[Trace]) -> Tensor:
        """Equation 8: log gamma, [nodes]."""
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
        return normalize(states * self.metric().exp())


@dataclass(frozen=True)
class Ballot:
    """One article's nodes, as a guide for its searches. n counts all their tokens."""

    network: Voting
    weights: Tensor
    """gamma, [nodes]"""
    keys: Tensor
    """[n, d]"""
    tokens: Tensor
    shares: Tensor
    """[n]: a node's weight, divided among the places where it has that token."""

    def __call__(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """From the decoder's states, [rows, d], to the tokens and what they gain, [rows, n]."""
        network, states = self.network, states.float()
        distance = (1 - network.key(states) @ self.keys.T).clamp(min=0) + _NEAREST
        offset, slope = network.reach()
        heed = (offset - slope * distance.log()).sigmoid()
        strength = (network.strength() + normalize(states) @ network.need()).sigmoid()
        return self.tokens, _MOST_NATS * strength[:, None] * heed * self.shares

    def gains(self, traces: Sequence[Trace]) -> Tensor:
        """What each text's own tokens gain in all: [texts]."""
        if not traces:
            return self.weights[:0]
        tokens, each = self(torch.cat([trace.states for trace in traces]))
        written = tokens.new_tensor([token for trace in traces for token in trace.ids])
        by_token = (each * (written[:, None] == tokens)).sum(1)
        by_text = torch.split(by_token, [len(trace.ids) for trace in traces])
        return torch.stack([part.sum() for part in by_text])
