"""The trainer's interface to a network, and its implementations for T5 and masked models."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Generic, Protocol, cast

import torch
from torch.nn.functional import cross_entropy
from transformers import DataCollatorForSeq2Seq

from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.transformers_models import load_tokenizer
from mhnhg.folders.transformers_types import T5
from mhnhg.runtime.decoder import Tokens
from mhnhg.runtime.encoder import IGNORED, Encoder, padded
from mhnhg.runtime.masked_lm import encode_masked, logits_at
from mhnhg.text.tokenizer import Tokenizer
from mhnhg.training.adapters import compress_frozen_layers, save_network, with_trainable_weights
from mhnhg.training.examples import Example, Pair, PairWithBlank, Row, TextPair
from mhnhg.training.options import TrainOptions
from mhnhg.training.teacher_forcing import target_log_likelihoods

_MAX_TARGET_TOKENS = 128
_CHOICE_WEIGHT = 2.0  # The contrastive loss counts as much as this many tokens.


class Learner(Protocol[Example]):
    """A network with its loss, as the trainer sees it."""

    predicts_tokens: bool

    @property
    def network(self) -> torch.nn.Module:
        """The module whose weights are trained."""

    def encode(self, examples: Sequence[Example]) -> list[Row[Example]]:
        """Tokenize the examples, and leave out any that cannot be learned from."""

    def loss(self, rows: list[Row[Example]]) -> torch.Tensor:
        """Return the loss, summed over the rows' labels."""

    def save(self, output: Path) -> None:
        """Write the weights into the folder `output`."""


class TextLearner(Generic[Pair]):
    """T5, which learns to write each target."""

    predicts_tokens = True

    def __init__(self, base: ModelFolder, options: TrainOptions, device: torch.device) -> None:
        self.base, self.tokenizer = base, load_tokenizer(base)
        self.network = cast(T5, with_trainable_weights(base, options, masked_lm=False).to(device))
        compress_frozen_layers(self.network, options)

    def encode(self, examples: Sequence[Pair]) -> list[Row[Pair]]:
        """Tokenize the examples."""
        return tokenised(self.tokenizer, examples)

    def loss(self, rows: list[Row[Pair]]) -> torch.Tensor:
        """Return the targets' summed negative log likelihood."""
        scores = self._log_likelihoods(rows, [[tuple(row.labels)] for row in rows])
        return -torch.cat(scores).sum()

    def _log_likelihoods(
        self, rows: list[Row[Pair]], targets: list[list[Tokens]]
    ) -> list[torch.Tensor]:
        ids = padded([row.input_ids for row in rows], self.network.device)
        encoded = Encoder.within(self.network)(ids.clamp(min=0), ids != IGNORED)
        memories = [states[: len(row.input_ids)] for states, row in zip(encoded, rows, strict=True)]
        return target_log_likelihoods(self.network, memories, targets)

    def save(self, output: Path) -> None:
        """Write the model or its adapter."""
        save_network(self.network, self.tokenizer, self.base, output)


class ChoiceLearner(TextLearner[PairWithBlank]):
    """T5, which also learns to give a right text a higher likelihood than its hard negatives."""

    def __init__(
        self,
        base: ModelFolder,
        options: TrainOptions,
        device: torch.device,
        choices_for: Callable[[PairWithBlank], list[str]],
    ) -> None:
        """Load the model. `choices_for` gives an example's competing texts, the right one first."""
        super().__init__(base, options, device)
        self.choices_for = choices_for

    def loss(self, rows: list[Row[PairWithBlank]]) -> torch.Tensor:
        """Return the usual loss plus, in training only, a contrastive loss over the choices."""
        if not self.network.training:
            return super().loss(rows)
        targets = [[tuple(row.labels), *self._choices(row.example)] for row in rows]
        by_row = self._log_likelihoods(rows, targets)
        written = [scores[0] for scores in by_row]
        chosen = [
            _CHOICE_WEIGHT * scores[1:].log_softmax(0)[0] for scores in by_row if len(scores) > 1
        ]
        return -torch.stack(written + chosen).sum()

    def _choices(self, example: PairWithBlank) -> list[Tokens]:
        return [tuple(self.tokenizer(text)["input_ids"]) for text in self.choices_for(example)]


class MaskedLearner:
    """A masked language model, which learns the token that a mask hides."""

    predicts_tokens = True

    def __init__(self, base: ModelFolder, options: TrainOptions, device: torch.device) -> None:
        self.base, self.tokenizer = base, load_tokenizer(base)
        self.network = with_trainable_weights(base, options, masked_lm=True).to(device)

    def encode(self, examples: Sequence[TextPair]) -> list[Row[TextPair]]:
        """Tokenize the examples whose answer is a single token."""
        return [
            Row(example, *tokens)
            for example in examples
            if (tokens := encode_masked(self.tokenizer, example.source, example.target))
        ]

    def loss(self, rows: list[Row[TextPair]]) -> torch.Tensor:
        """Return the summed cross-entropy at the masks."""
        features = [{"input_ids": row.input_ids, "labels": row.labels} for row in rows]
        batch = DataCollatorForSeq2Seq(self.tokenizer)(features).to(self.network.device)
        wanted = batch["labels"] != IGNORED
        logits = logits_at(self.network, batch["input_ids"], batch["attention_mask"], wanted)
        return cross_entropy(logits.float(), batch["labels"][wanted], reduction="sum")

    def save(self, output: Path) -> None:
        """Write the model or its adapter."""
        save_network(self.network, self.tokenizer, self.base, output)


def tokenised(tokenizer: Tokenizer, examples: Sequence[Pair]) -> list[Row[Pair]]:
    """Tokenize the sources and the targets."""
    sources = tokenizer([example.source for example in examples], verbose=False)
    targets = tokenizer(
        [example.target for example in examples], truncation=True, max_length=_MAX_TARGET_TOKENS
    )
    return list(map(Row, examples, sources["input_ids"], targets["input_ids"]))
