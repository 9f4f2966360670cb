"""MH-NHG's joint network, in T5's encoder: nodes (equation 1), and what the decoder reads (11-15).

A node is the article and one hypothesis, encoded together. The other network is `voting`.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from calc.errors import ModelError
from mhnhg.folders.folder import ModelFolder
from mhnhg.model.fusion import Fusion, Matrix
from mhnhg.runtime.encoder import IGNORED, Encoder, padded

_SELF_SCORE = 24.0  # Enough for a token's attention to single it out from several hundred.


@dataclass(frozen=True)
class JointForm:
    """The defaults are the paper's."""

    layers: int | None = None
    """How many of the encoder's top layers see both texts, if not all of them."""
    gated: bool = False
    """Whether the decoder reads the plain article states plus a gate times G, and not G alone."""


@dataclass(frozen=True)
class Inputs:
    """Articles are padded on the left and hypotheses on the right.

    So the two meet in every node, and T5's relative positions do not see the padding.
    """

    article: Tensor
    """[batch, article tokens]"""
    in_article: Tensor
    hypotheses: Tensor
    """[batch, nodes, hypothesis tokens]"""
    in_hypotheses: Tensor

    @classmethod
    def of(
        cls, articles: list[list[int]], hypotheses: list[list[list[int]]], device: torch.device
    ) -> "Inputs":
        nodes = max(map(len, hypotheses))
        flat = [ids for texts in hypotheses for ids in texts + [[]] * (nodes - len(texts))]
        left, right = padded(articles, device, "left"), padded(flat, device)
        right = right.reshape(len(articles), nodes, -1)
        return cls(left.clamp(min=0), left != IGNORED, right.clamp(min=0), right != IGNORED)


@dataclass(frozen=True)
class Nodes:
    states: Tensor
    """H, [batch, nodes, tokens, d]"""
    present: Tensor
    weights: Tensor
    """gamma, [batch, nodes]"""
    plain: Tensor | None
    """Where there is a gate, the base model's own article states: [batch, article tokens, d]"""


class JointNetwork(nn.Module):
    def __init__(self, encoder: Encoder, form: JointForm) -> None:
        super().__init__()
        self.encoder, self.form = encoder, form
        self.joint_layers = min(form.layers or len(encoder.layers), len(encoder.layers))
        d, norm = len(encoder.gains), encoder.gains.detach().float()
        self.fusion = Fusion(d, _SELF_SCORE * d**0.5 / float(norm.square().sum()))
        self.gate = Matrix(d, 0.0) if form.gated else None

    def article_states(self, ids: Tensor, present: Tensor | None) -> tuple[Tensor, Tensor]:
        """The article alone: beneath the joint layers, and at the encoder's output."""
        lower = self.encoder.lower_states(ids, present, self.joint_layers)
        return lower, self.encoder.upper_states(lower, present, self.joint_layers)

    def nodes(self, inputs: Inputs, article: tuple[Tensor, Tensor] | None = None) -> Nodes:
        """Equation 1, and the node weights. `article` is `article_states`, if that is at hand."""
        batch, count = inputs.hypotheses.shape[:2]

        def joined(left: Tensor, right: Tensor) -> Tensor:
            return torch.cat([left.repeat_interleave(count, 0), right], 1)

        ids, in_hypotheses = inputs.hypotheses.flatten(0, 1), inputs.in_hypotheses.flatten(0, 1)
        present, top = joined(inputs.in_article, in_hypotheses), self.joint_layers
        if self.form.gated:
            beneath, plain = article or self.article_states(inputs.article, inputs.in_article)
        else:
            beneath, plain = self.encoder.lower_states(inputs.article, inputs.in_article, top), None
        lower = joined(beneath, self.encoder.lower_states(ids, in_hypotheses, top))
        states = self.encoder.upper_states(lower, present, top)
        states, present = (x.reshape(batch, count, *x.shape[1:]) for x in (states, present))
        weights = self.fusion.node_weights(states, present, inputs.article.shape[1])
        return Nodes(states, present, weights, plain)

    def memory(self, nodes: Nodes, chosen: Tensor) -> tuple[Tensor, Tensor]:
        """What the decoder reads for the nodes `chosen`, [batch, k], and where it is present."""
        rows = torch.arange(len(chosen), device=chosen.device)[:, None]
        length = None if nodes.plain is None else nodes.plain.shape[1]
        queries, present = (x[rows, chosen][:, :, :length] for x in (nodes.states, nodes.present))
        fused = self.fusion(queries, nodes.states, nodes.present, nodes.weights)
        if nodes.plain is None or self.gate is None:
            return fused, present
        return nodes.plain[:, None] + self.gate(fused), present


def form_of(folder: ModelFolder) -> JointForm:
    if folder.settings.network != "joint":
        raise ModelError(f"{folder.name} is damaged: its manifest does not name its network")
    return JointForm(folder.settings.joint_layers, folder.settings.gated)
