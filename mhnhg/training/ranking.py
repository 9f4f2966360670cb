"""Training a headline model to follow cues, and to rank its own hypotheses.

Maximum likelihood never shows a model which of two of its own headlines is better (Liu et al.,
2022). Here a softmax over their mean log probabilities is trained to match a softmax over their
rewards.
"""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from mhnhg.folders.folder import ModelFolder
from mhnhg.runtime.decoder import Tokens
from mhnhg.search.scoring import hypothesis_ids
from mhnhg.text.tokenizer import cue_ids
from mhnhg.training.examples import PairWithCues, Row
from mhnhg.training.learners import TextLearner
from mhnhg.training.options import TrainOptions

_REWARD_TEMPERATURE = 0.1  # A reward lower by this much should be e times less likely.
_SHARPNESS = 4.0  # Of the softmax over mean log probabilities.
_RANKING_WEIGHT = 12.0  # The ranking loss counts as much as this many tokens.

Cued = tuple[Tokens, Tokens]
"""A cue, and a text to follow it."""


class RankingLearner(TextLearner[PairWithCues]):
    """T5, trained with cues and with a ranking loss."""

    def __init__(
        self,
        base: ModelFolder,
        options: TrainOptions,
        device: torch.device,
        rewards_of: Callable[[PairWithCues], Sequence[float]],
    ) -> None:
        """Load the model. `rewards_of` gives the reward of each of an example's hypotheses."""
        super().__init__(base, options, device)
        self.rewards_of = rewards_of

    def loss(self, rows: list[Row[PairWithCues]]) -> Tensor:
        """Return the loss. Validation uses no cue and no ranking, to compare with other runs."""
        if not self.network.training:
            return super().loss(rows)
        texts = list(map(self._texts, rows))
        losses = []
        for row, its_texts, scores in zip(rows, texts, self._after_cues(rows, texts), strict=True):
            targets = len(row.example.cues)
            losses.append(-scores[:targets].mean())
            if lengths := [len(ids) for _, ids in its_texts[targets:]]:
                means = scores[targets:] / scores.new_tensor(lengths)
                losses.append(ranking_loss(means, scores.new_tensor(self.rewards_of(row.example))))
        return torch.stack(losses).sum()

    def _texts(self, row: Row[PairWithCues]) -> list[Cued]:
        """List the target after each cue, and then the hypotheses."""
        cues, given = [cue_ids(self.tokenizer, c) for c in row.example.cues], row.example.hypotheses
        hypotheses = hypothesis_ids(self.tokenizer, given) if given else []
        return [(cue, tuple(row.labels)) for cue in cues] + [
            (cues[0], tuple(h)) for h in hypotheses
        ]

    def _after_cues(self, rows: list[Row[PairWithCues]], texts: list[list[Cued]]) -> list[Tensor]:
        """Return log P(text | source, cue): the score of cue and text, minus that of the cue."""
        targets = [[part for cue, ids in its for part in (cue + ids, cue)] for its in texts]
        return [scores[::2] - scores[1::2] for scores in self._log_likelihoods(rows, targets)]


def ranking_loss(means: Tensor, rewards: Tensor) -> Tensor:
    """Return the cross-entropy between softmaxes of the rewards and of mean log probabilities."""
    wanted = (rewards / _REWARD_TEMPERATURE).softmax(0)
    return -_RANKING_WEIGHT * (wanted * (_SHARPNESS * means).log_softmax(0)).sum()
