"""MH-NHG on T5: its nodes (equation 1), what its decoder reads (11-15), and its loss (17).

`paper` encodes each node jointly, and decodes from G alone. `shared` encodes the article once, and
joins it to each hypothesis in the top layers only. Its decoder reads the plain article states plus
a gate times G, and the gate starts at zero, so that an untrained network equals its base.
"""

from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from mhnhg.model.fusion import Fusion, Matrix
from mhnhg.t5.encoder import lower_states, upper_states
from mhnhg.t5.manifest import Setting
from mhnhg.t5.parts import T5

FUSION = "fusion.safetensors"
JOINT_LAYERS = 2
IGNORED = -100
_SELF_SCORE = 24.0  # Enough for a token's attention to single it out from several hundred.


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
        flat = [ids for own in hypotheses for ids in own + [[]] * (nodes - len(own))]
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
    """In `shared`, the base model's own article states: [batch, article tokens, d]"""


class MultiHypothesis(nn.Module):
    def __init__(self, t5: T5, setting: Setting, joint_layers: int = JOINT_LAYERS) -> None:
        super().__init__()
        self.t5, self.setting = t5, setting
        self.joint_layers = min(joint_layers, t5.config.num_layers)
        d, norm = t5.config.d_model, t5.encoder.final_layer_norm.weight.detach().float()
        self.fusion = Fusion(d, _SELF_SCORE * d**0.5 / float(norm.square().sum()))
        self.gate = Matrix(d, 0.0) if setting == "shared" else None

    def article_states(self, ids: Tensor, present: Tensor | None) -> tuple[Tensor, Tensor]:
        """The article alone: beneath the joint layers, and at the encoder's output."""
        lower = lower_states(self.t5, ids, present, self.joint_layers)
        return lower, upper_states(self.t5, lower, present, self.joint_layers)

    def nodes(self, inputs: Inputs, article: tuple[Tensor, Tensor] | None = None) -> Nodes:
        """Equation 1, and the node weights. `article` is `article_states`, if that is at hand."""
        batch, count = inputs.hypotheses.shape[:2]

        def joined(left: Tensor, right: Tensor) -> Tensor:
            return torch.cat([left.repeat_interleave(count, 0), right], 1)

        ids, in_hypotheses = inputs.hypotheses.flatten(0, 1), inputs.in_hypotheses.flatten(0, 1)
        present, top, plain = joined(inputs.in_article, in_hypotheses), self.joint_layers, None
        if self.setting == "paper":
            lower = lower_states(self.t5, joined(inputs.article, ids), present, top)
        else:
            beneath, plain = article or self.article_states(inputs.article, inputs.in_article)
            lower = joined(beneath, lower_states(self.t5, ids, in_hypotheses, top))
        states = upper_states(self.t5, lower, present, top)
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

    def token_losses(self, nodes: Nodes, chosen: Tensor, labels: Tensor) -> Tensor:
        """-log P of each of `labels`, from each chosen node: [batch, k, headline tokens]."""
        memory, present = self.memory(nodes, chosen)
        labels = labels.repeat_interleave(chosen.shape[1], 0)
        logits = self.t5(
            encoder_outputs=(memory.flatten(0, 1),),
            attention_mask=present.flatten(0, 1),
            decoder_input_ids=self.t5.prepare_decoder_input_ids_from_labels(labels),
            use_cache=False,
        ).logits
        losses = nn.functional.cross_entropy(
            logits.flatten(0, 1).float(), labels.flatten(), reduction="none"
        )
        return losses.reshape(*chosen.shape, -1)

    def forward(self, inputs: Inputs, labels: Tensor, all_nodes: bool = True) -> Tensor:
        """Equation 17, as a mean over each article's nodes and a sum over the batch's tokens.

        Without `all_nodes`, one node is drawn for each article, which has the same expectation.
        """
        nodes, real = self.nodes(inputs), inputs.in_hypotheses.any(-1)
        if not all_nodes:
            return self.token_losses(nodes, real.float().multinomial(1), labels).sum()
        every = torch.arange(real.shape[1], device=real.device).expand_as(real)
        losses = self.token_losses(nodes, every, labels).sum(-1)
        return ((losses * real).sum(1) / real.sum(1)).sum()

    def save_fusion(self, folder: Path) -> None:
        save_file({name: w.detach().half() for name, w in self._own().items()}, folder / FUSION)

    def load_fusion(self, folder: Path) -> None:
        saved = load_file(folder / FUSION)
        for name, weight in self._own().items():
            weight.data.copy_(saved[name])

    def _own(self) -> dict[str, nn.Parameter]:
        return {name: w for name, w in self.named_parameters() if not name.startswith("t5.")}


def padded(rows: list[list[int]], device: torch.device, side: str = "right") -> Tensor:
    tensors = [torch.tensor(row, dtype=torch.long) for row in rows]
    return pad_sequence(tensors, True, IGNORED, side).to(device)
