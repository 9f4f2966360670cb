"""MH-NHG's inter-node and intra-node attention: equations 2 to 10 of A et al. (2023).

A node is an article with one hypothesis. `states` is H, [batch, nodes, tokens, d], with the
article's `length` tokens first. `mask` is [batch, nodes, tokens], and false at padding.
"""

import torch
from torch import Tensor, nn

_MASKED = -1e9


class Matrix(nn.Module):
    """A multiple of the identity, plus what is learned.

    The learned part is divided by sqrt(d), so that it can share a learning rate with LoRA.
    """

    def __init__(self, d: int, identity: float, scale: float = 1.0) -> None:
        super().__init__()
        self.identity, self.scale = identity, scale
        self.learned = nn.Parameter(torch.zeros(d, d))

    def forward(self, states: Tensor) -> Tensor:
        """Multiply the states by the matrix."""
        learned: Tensor = states @ self.learned * len(self.learned) ** -0.5
        return self.scale * (self.identity * states + learned)


class Fusion(nn.Module):
    """The attention between nodes and within them, and node selection."""

    def __init__(self, d: int, sharpness: float) -> None:
        """Start W_inter at `sharpness` times the identity, so each token attends to itself."""
        super().__init__()
        self.inter, self.intra = Matrix(d, 1.0, sharpness), Matrix(d, 1.0, sharpness)
        self.selection = nn.Linear(3 * d, 1, bias=False)  # A softmax would cancel a bias.
        nn.init.zeros_(self.selection.weight)

    def inter_node(self, queries: Tensor, states: Tensor, mask: Tensor) -> Tensor:
        """Compute equations 2-4, from H^k, [batch, k, i, d], to G^(p->k), [batch, p, k, i, d]."""
        flat = self.inter(queries).flatten(1, 2)[:, None] * states.shape[-1] ** -0.5
        scores = (flat @ states.transpose(-1, -2)).masked_fill(~mask[:, :, None, :], _MASKED)
        gathered: Tensor = scores.softmax(-1) @ states
        return gathered.reshape(*states.shape[:2], *queries.shape[1:])

    def intra_node(self, states: Tensor, mask: Tensor, length: int) -> tuple[Tensor, Tensor]:
        """Compute equations 5-7: h^ks and h^kt, each [batch, nodes, d].

        The paper's index ranges overlap by one token. Here the two segments are disjoint.
        """
        article, hypothesis = states[:, :, :length], states[:, :, length:]
        rows, columns = mask[:, :, :length, None], mask[:, :, None, length:]
        # M^k, [batch, nodes, article, hypothesis]. W_intra is applied to the shorter side.
        match = article @ self.intra(hypothesis).transpose(-1, -2) * states.shape[-1] ** -0.5
        down = match.masked_fill(~rows, _MASKED).softmax(-2)
        across = match.masked_fill(~columns, _MASKED).softmax(-1)
        of_article = (down * columns).sum(-1) / columns.sum(-1).clamp(min=1)
        of_hypothesis = (across * rows).sum(-2) / rows.sum(-2).clamp(min=1)
        return (
            (of_article[..., None] * article).sum(-2),
            (of_hypothesis[..., None] * hypothesis).sum(-2),
        )

    def node_weights(self, states: Tensor, mask: Tensor, length: int) -> Tensor:
        """Compute equation 8: gamma, [batch, nodes]. A node with no hypothesis gets 0."""
        article, hypothesis = self.intra_node(states, mask, length)
        scores: Tensor = self.selection(torch.cat([article * hypothesis, article, hypothesis], -1))
        return scores[..., 0].masked_fill(~mask[:, :, length:].any(-1), _MASKED).softmax(-1)

    def forward(self, queries: Tensor, states: Tensor, mask: Tensor, weights: Tensor) -> Tensor:
        """Compute equations 9-10: G^k, shaped like `queries`.

        The paper prints gamma^k where it means gamma^p.
        """
        return (weights[:, :, None, None, None] * self.inter_node(queries, states, mask)).sum(1)
