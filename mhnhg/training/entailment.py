"""Training an entailment encoder on true and false pairs of texts."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig
from torch.nn.functional import binary_cross_entropy_with_logits

from mhnhg.entailment.classifier import entailment_within, load_classifier
from mhnhg.entailment.network import pair_ids
from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.transformers_models import load_tokenizer, merged
from mhnhg.runtime.int8 import quantise
from mhnhg.training.adapters import save_network, store_frozen_in_bfloat16, with_adapter
from mhnhg.training.examples import LabelledHeadline, Row
from mhnhg.training.options import TrainOptions

# Scripts make the labels, and some are wrong. A pair is ignored if the network gives its label
# log odds below this.
_SURELY_MISLABELLED = -5.0


class EntailmentLearner:
    """The `Learner` of the reader."""

    predicts_tokens = False

    def __init__(
        self,
        base: ModelFolder,
        options: TrainOptions,
        device: torch.device,
        pair_of: Callable[[LabelledHeadline], tuple[str, str]],
    ) -> None:
        """Load the classifier. `pair_of` makes an example's premise and hypothesis.

        It is called batch by batch, so that a short run prepares only the pairs that it uses.
        """
        self.base, self.tokenizer, self.pair_of = base, load_tokenizer(base), pair_of
        classifier: Any = load_classifier(base, options.dropout)
        if options.lora_rank:
            depths = range(classifier.config.num_hidden_layers)[::-1][: options.encoder_layers]
            top = "|".join(map(str, sorted(depths)))
            modules = rf".*encoder\.layer\.({top})\..*(query_proj|key_proj|value_proj|dense)"
            rank = options.lora_rank
            lora = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=modules)
            classifier = with_adapter(classifier, base, options, lora)
        else:
            classifier = merged(classifier, base).requires_grad_(True)
        # Stored checkpoints name their weights under "classifier".
        self.network = torch.nn.ModuleDict({"classifier": classifier}).to(device)
        self._classifier, self._entailment = classifier, entailment_within(classifier)
        layers = classifier.deberta.encoder.layer
        for layer in layers if options.int8 and device.type == "cpu" else ():
            if any(weight.requires_grad for weight in layer.parameters()):
                break
            quantise(layer, rotated=True)
        if options.bfloat16 and device.type == "cpu":
            store_frozen_in_bfloat16(layers)

    def encode(self, examples: Sequence[LabelledHeadline]) -> list[Row[LabelledHeadline]]:
        """Wrap the examples without tokenizing them.

        Nothing is padded, so lengths do not matter.
        """
        return [Row(example, [], [int(example.is_true)]) for example in examples]

    def loss(self, rows: list[Row[LabelledHeadline]]) -> torch.Tensor:
        """Return the summed binary cross-entropy."""
        pairs = [pair_ids(self.tokenizer, *self.pair_of(row.example)) for row in rows]
        log_odds = self._entailment(pairs)
        labels = log_odds.new_tensor([row.labels[0] for row in rows])
        losses = binary_cross_entropy_with_logits(log_odds, labels, reduction="none")
        is_credible = log_odds * (2 * labels - 1) > _SURELY_MISLABELLED
        return (losses * is_credible if self.network.training else losses).sum()

    def save(self, output: Path) -> None:
        """Write the classifier or its adapter."""
        save_network(self._classifier, self.tokenizer, self.base, output)
