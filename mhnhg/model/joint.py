"""MH-NHG's joint network: the nodes (equation 1), and the decoder's memory (equations 11-15).

A node is the article and one hypothesis, which T5's encoder reads together.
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
    """The joint network's architecture. The defaults are the paper's."""

    layers: int | None = None
    """How many of the encoder's top layers see both texts, if not all of them."""
    gated: bool = False
    """Whether the decoder reads the plain article states plus a gate times G, and not G alone."""


@dataclass(frozen=True)
class Inputs:
    """A batch of token ids. Articles are padded on the left, and hypotheses on the right.

    The two texts are then adjacent in every node, so padding does not alter relative positions.
    """

    article: Tensor
    """[batch, article tokens]"""
    article_mask: Tensor
    hypotheses: Tensor
    """[batch, nodes, hypothesis tokens]"""
    hypothesis_mask: Tensor

    @classmethod
    def of(
        cls, articles: list[list[int]], hypotheses: list[list[list[int]]], device: torch.device
    ) -> "Inputs":
        """Pad each article's ids and its hypotheses' ids into a batch."""
        nodes = max(map(len, hypotheses))
        flat = [ids for texts in hypotheses for ids in texts + [[]] * (nodes - len(texts))]
        left, right = padded(articles, device, "left"), padded(flat, device)
        right = right.reshape(len(articles), nodes, -1)
        return cls(left.clamp(min=0), left != IGNORED, right.clamp(min=0), right != IGNORED)


@dataclass(frozen=True)
class Nodes:
    """A batch of encoded nodes."""

    states: Tensor
    """H, [batch, nodes, tokens, d]"""
    mask: Tensor
    weights: Tensor
    """gamma, [batch, nodes]"""
    plain: Tensor | None
    """For a gated network, the base model's article states, [batch, article tokens, d]."""


class JointNetwork(nn.Module):
    """T5's encoder with MH-NHG's fusion on top."""

    def __init__(self, encoder: Encoder, form: JointForm) -> None:
        super().__init__()
        self.encoder, self.form = encoder, form
        self.joint_layers = min(form.layers or len(encoder.layers), len(encoder.layers))
        d, norm = len(encoder.gains), encoder.gains.detach().float()
        self.fusion = Fusion(d, _SELF_SCORE * d**0.5 / float(norm.square().sum()))
        self.gate = Matrix(d, 0.0) if form.gated else None

    def article_states(self, ids: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        """Encode the article alone, and return its states below the joint layers and at the top."""
        lower = self.encoder.lower_states(ids, mask, self.joint_layers)
        return lower, self.encoder.upper_states(lower, mask, self.joint_layers)

    def nodes(self, inputs: Inputs, article: tuple[Tensor, Tensor] | None = None) -> Nodes:
        """Encode and weight the nodes. `article` is the result of `article_states`, if known."""
        batch, count = inputs.hypotheses.shape[:2]

        def joined(left: Tensor, right: Tensor) -> Tensor:
            return torch.cat([left.repeat_interleave(count, 0), right], 1)

        ids, hypothesis_mask = inputs.hypotheses.flatten(0, 1), inputs.hypothesis_mask.flatten(0, 1)
        mask, top = joined(inputs.article_mask, hypothesis_mask), self.joint_layers
        if self.form.gated:
            beneath, plain = article or self.article_states(inputs.article, inputs.article_mask)
        else:
            beneath, plain = (
                self.encoder.lower_states(inputs.article, inputs.article_mask, top),
                None,
            )
        lower = joined(beneath, self.encoder.lower_states(ids, hypothesis_mask, top))
        states = self.encoder.upper_states(lower, mask, top)
        states, mask = (x.reshape(batch, count, *x.shape[1:]) for x in (states, mask))
        weights = self.fusion.node_weights(states, mask, inputs.article.shape[1])
        return Nodes(states, mask, weights, plain)

    def memory(self, nodes: Nodes, chosen: Tensor) -> tuple[Tensor, Tensor]:
        """Return the decoder's memory for the `chosen` nodes, [batch, k], and its mask."""
        rows = torch.arange(len(chosen), device=chosen.device)[:, None]
        length = None if nodes.plain is None else nodes.plain.shape[1]
        queries, mask = (x[rows, chosen][:, :, :length] for x in (nodes.states, nodes.mask))
        fused = self.fusion(queries, nodes.states, nodes.mask, nodes.weights)
        if nodes.plain is None or self.gate is None:
            return fused, mask
        return nodes.plain[:, None] + self.gate(fused), mask


def form_of(folder: ModelFolder) -> JointForm:
    """Read a joint network's architecture from its manifest."""
    if folder.settings.network != "joint":
        raise ModelError(f"{folder.name} is damaged: its manifest does not name its network")
    return JointForm(folder.settings.joint_layers, folder.settings.gated)
