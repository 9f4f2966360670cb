"""MH-NHG as it learns: over a transformers T5, with the loss of equation 17."""

import torch
from torch import Tensor, nn

from mhnhg.folders.transformers_types import T5
from mhnhg.model.joint import Inputs, JointForm, JointNetwork, Nodes
from mhnhg.runtime.encoder import Encoder


class Trainable(JointNetwork):
    def __init__(self, t5: T5, form: JointForm) -> None:
        super().__init__(Encoder.within(t5), form)
        self.t5 = t5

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
