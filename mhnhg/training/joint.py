"""Training MH-NHG's joint network, with the loss of the paper's equation 17."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import cast

import torch
from torch import Tensor, nn

from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.transformers_models import load_tokenizer, load_trainable, merged
from mhnhg.folders.transformers_types import T5
from mhnhg.folders.weight_files import load_fusion, save_fusion
from mhnhg.model.joint import Inputs, JointForm, JointNetwork, Nodes
from mhnhg.runtime.encoder import Encoder, padded
from mhnhg.search.scoring import hypothesis_ids
from mhnhg.training.adapters import (
    compress_frozen_layers,
    copy_t5,
    save_network,
    with_trainable_weights,
)
from mhnhg.training.examples import PairWithHypotheses, Row
from mhnhg.training.learners import tokenised
from mhnhg.training.options import TrainOptions


class Trainable(JointNetwork):
    """The joint network over a transformers T5."""

    def __init__(self, t5: T5, form: JointForm) -> None:
        super().__init__(Encoder.within(t5), form)
        self.t5 = t5

    def token_losses(self, nodes: Nodes, chosen: Tensor, labels: Tensor) -> Tensor:
        """Return -log P of each label from each chosen node, [batch, k, headline tokens]."""
        memory, mask = self.memory(nodes, chosen)
        labels = labels.repeat_interleave(chosen.shape[1], 0)
        logits = self.t5(
            encoder_outputs=(memory.flatten(0, 1),),
            attention_mask=mask.flatten(0, 1),
            decoder_input_ids=self.t5.prepare_decoder_input_ids_from_labels(labels),
            use_cache=False,
        ).logits
        losses = nn.functional.cross_entropy(
            logits.flatten(0, 1).float(), labels.flatten(), reduction="none"
        )
        return losses.reshape(*chosen.shape, -1)

    def forward(self, inputs: Inputs, labels: Tensor, all_nodes: bool = True) -> Tensor:
        """Compute equation 17, as a mean over each article's nodes and a sum over tokens.

        Without `all_nodes`, one node is sampled for each article, which has the same expectation.
        """
        nodes, real = self.nodes(inputs), inputs.hypothesis_mask.any(-1)
        if not all_nodes:
            return self.token_losses(nodes, real.float().multinomial(1), labels).sum()
        every = torch.arange(real.shape[1], device=real.device).expand_as(real)
        losses = self.token_losses(nodes, every, labels).sum(-1)
        return ((losses * real).sum(1) / real.sum(1)).sum()


class JointLearner:
    """The `Learner` of the joint network. In the `shared` setting, its T5 is frozen."""

    predicts_tokens = True

    def __init__(
        self,
        base: ModelFolder,
        options: TrainOptions,
        device: torch.device,
        form: JointForm,
        hypotheses: Callable[[list[PairWithHypotheses]], list[list[str]]],
    ) -> None:
        """Load the network. `hypotheses` is called batch by batch, so a short run writes few."""
        self.base, self.options, self.hypotheses = base, options, hypotheses
        self.tokenizer = load_tokenizer(base)
        if options.setting == "shared":
            t5 = merged(load_trainable(base, options.dropout), base).requires_grad_(False)
        else:
            t5 = with_trainable_weights(base, options, masked_lm=False)
        self.t5 = cast(T5, t5)
        self.network = Trainable(self.t5, form)
        if base.settings.network == "joint":
            load_fusion(self.network, base)
        self.network.to(device)
        compress_frozen_layers(self.t5, options)

    def encode(self, examples: Sequence[PairWithHypotheses]) -> list[Row[PairWithHypotheses]]:
        """Tokenize the examples."""
        return tokenised(self.tokenizer, examples)

    def loss(self, rows: list[Row[PairWithHypotheses]]) -> torch.Tensor:
        """Return the summed loss of equation 17."""
        with torch.autocast(self.t5.device.type, enabled=False):  # As `generate` writes them.
            written = self.hypotheses([row.example for row in rows])
        hypotheses = [hypothesis_ids(self.tokenizer, texts) for texts in written]
        inputs = Inputs.of([row.input_ids for row in rows], hypotheses, self.t5.device)
        labels = padded([row.labels for row in rows], self.t5.device)
        loss: torch.Tensor = self.network(inputs, labels, self.options.all_nodes)
        return loss

    def save(self, output: Path) -> None:
        """Write T5's weights and MH-NHG's own."""
        if self.options.setting == "shared":
            copy_t5(self.base, output)
        else:
            save_network(self.t5, self.tokenizer, self.base, output)
        save_fusion(self.network, output)
