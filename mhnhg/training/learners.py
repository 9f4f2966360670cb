"""What the trainer needs to know of a network, and the learners of T5 and masked models."""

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
from mhnhg.training.adapters import narrow_frozen_layers, save_network, with_trainable_weights
from mhnhg.training.examples import Example, Pair, PairWithBlank, Row, TextPair
from mhnhg.training.options import TrainOptions
from mhnhg.training.teacher_forcing import taught

_MAX_TARGET_TOKENS = 128
_CHOICE_WEIGHT = 2.0  # In tokens.


class Learner(Protocol[Example]):
    predicts_tokens: bool

    @property
    def network(self) -> torch.nn.Module: ...

    def encode(self, examples: Sequence[Example]) -> list[Row[Example]]:
        """An example that cannot be learned from is left out."""

    def loss(self, rows: list[Row[Example]]) -> torch.Tensor:
        """Summed over the rows' labels."""

    def save(self, output: Path) -> None: ...


class TextLearner(Generic[Pair]):
    """T5, which learns to write each target."""

    predicts_tokens = True

    def __init__(self, base: ModelFolder, options: TrainOptions, device: torch.device) -> None:
        self.base, self.tokenizer = base, load_tokenizer(base)
        self.network = cast(T5, with_trainable_weights(base, options, masked_lm=False).to(device))
        narrow_frozen_layers(self.network, options)

    def encode(self, examples: Sequence[Pair]) -> list[Row[Pair]]:
        return tokenised(self.tokenizer, examples)

    def loss(self, rows: list[Row[Pair]]) -> torch.Tensor:
        scores = self._log_likelihoods(rows, [[tuple(row.labels)] for row in rows])
        return -torch.cat(scores).sum()

    def _log_likelihoods(
        self, rows: list[Row[Pair]], targets: list[list[Tokens]]
    ) -> list[torch.Tensor]:
        ids = padded([row.input_ids for row in rows], self.network.device)
        encoded = Encoder.within(self.network)(ids.clamp(min=0), ids != IGNORED)
        memories = [states[: len(row.input_ids)] for states, row in zip(encoded, rows, strict=True)]
        return taught(self.network, memories, targets)

    def save(self, output: Path) -> None:
        save_network(self.network, self.tokenizer, self.base, output)


class ChoiceLearner(TextLearner[PairWithBlank]):
    """T5, which also learns to find a right text likelier than its near misses."""

    def __init__(
        self,
        base: ModelFolder,
        options: TrainOptions,
        device: torch.device,
        choices_for: Callable[[PairWithBlank], list[str]],
    ) -> None:
        """`choices_for` gives the texts to choose from, if any, with the right one first."""
        super().__init__(base, options, device)
        self.choices_for = choices_for

    def loss(self, rows: list[Row[PairWithBlank]]) -> torch.Tensor:
        """Validation leaves the choice out, so that its loss compares with any other run's."""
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
        return [
            Row(example, *tokens)
            for example in examples
            if (tokens := encode_masked(self.tokenizer, example.source, example.target))
        ]

    def loss(self, rows: list[Row[TextPair]]) -> torch.Tensor:
        features = [{"input_ids": row.input_ids, "labels": row.labels} for row in rows]
        batch = DataCollatorForSeq2Seq(self.tokenizer)(features).to(self.network.device)
        wanted = batch["labels"] != IGNORED
        logits = logits_at(self.network, batch["input_ids"], batch["attention_mask"], wanted)
        return cross_entropy(logits.float(), batch["labels"][wanted], reduction="sum")

    def save(self, output: Path) -> None:
        save_network(self.network, self.tokenizer, self.base, output)


def tokenised(tokenizer: Tokenizer, examples: Sequence[Pair]) -> list[Row[Pair]]:
    sources = tokenizer([example.source for example in examples], verbose=False)
    targets = tokenizer(
        [example.target for example in examples], truncation=True, max_length=_MAX_TARGET_TOKENS
    )
    return list(map(Row, examples, sources["input_ids"], targets["input_ids"]))
