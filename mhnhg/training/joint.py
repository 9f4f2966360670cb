"""Teaching MH-NHG's joint network."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import cast

import torch

from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.fusion_weights import load_fusion, save_fusion
from mhnhg.folders.transformers_models import load_tokenizer, load_trainable, merged
from mhnhg.folders.transformers_types import T5
from mhnhg.model.joint import Inputs, JointForm
from mhnhg.model.joint_loss import Trainable
from mhnhg.runtime.encoder import padded
from mhnhg.search.traces import hypothesis_ids
from mhnhg.training.adapters import (
    copy_t5,
    narrow_frozen_layers,
    save_network,
    with_trainable_weights,
)
from mhnhg.training.examples import PairWithHypotheses, Row
from mhnhg.training.learners import tokenised
from mhnhg.training.options import TrainOptions


class JointLearner:
    """In the `shared` setting its T5 is frozen, and still writes hypotheses."""

    predicts_tokens = True

    def __init__(
        self,
        base: ModelFolder,
        options: TrainOptions,
        device: torch.device,
        form: JointForm,
        hypotheses: Callable[[list[PairWithHypotheses]], list[list[str]]],
    ) -> None:
        """`hypotheses` is asked batch by batch, so that a short run pays for few of them."""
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
        narrow_frozen_layers(self.t5, options)

    def encode(self, examples: Sequence[PairWithHypotheses]) -> list[Row[PairWithHypotheses]]:
        return tokenised(self.tokenizer, examples)

    def loss(self, rows: list[Row[PairWithHypotheses]]) -> torch.Tensor:
        with torch.autocast(self.t5.device.type, enabled=False):  # As `generate` writes them.
            written = self.hypotheses([row.example for row in rows])
        hypotheses = [hypothesis_ids(self.tokenizer, texts) for texts in written]
        inputs = Inputs.of([row.input_ids for row in rows], hypotheses, self.t5.device)
        labels = padded([row.labels for row in rows], self.t5.device)
        loss: torch.Tensor = self.network(inputs, labels, self.options.all_nodes)
        return loss

    def save(self, output: Path) -> None:
        if self.options.setting == "shared":
            copy_t5(self.base, output)
        else:
            save_network(self.t5, self.tokenizer, self.base, output)
        save_fusion(self.network, output)
