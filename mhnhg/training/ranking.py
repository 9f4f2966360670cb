"""A headline model that learns to follow cues, and to prefer the better of its own hypotheses.

Likelihood alone never shows a model which of two headlines that it might write is the better one
(Liu et al., 2022). Here a softmax over their mean log probabilities follows one over their worths.
"""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from mhnhg.folders.folder import ModelFolder
from mhnhg.runtime.decoder import Tokens
from mhnhg.search.traces import hypothesis_ids
from mhnhg.text.cues import cue_ids
from mhnhg.training.examples import PairWithCues, Row
from mhnhg.training.learners import TextLearner
from mhnhg.training.options import TrainOptions

_TOLERANCE = 0.1  # A hypothesis that is worth this much less should be e times less likely.
_SHARPNESS = 4.0  # Of the softmax over mean log probabilities.
_RANKING_WEIGHT = 12.0  # In tokens.

Cued = tuple[Tokens, Tokens]
"""A cue, and a text to follow it."""


class RankingLearner(TextLearner[PairWithCues]):
    def __init__(
        self,
        base: ModelFolder,
        options: TrainOptions,
        device: torch.device,
        worths_of: Callable[[PairWithCues], Sequence[float]],
    ) -> None:
        """`worths_of` says how good each of an example's hypotheses is."""
        super().__init__(base, options, device)
        self.worths_of = worths_of

    def loss(self, rows: list[Row[PairWithCues]]) -> Tensor:
        """Validation has no cue and no ranking, so that its loss compares with any other run's."""
        if not self.network.training:
            return super().loss(rows)
        texts = list(map(self._texts, rows))
        losses = []
        for row, its_texts, scores in zip(rows, texts, self._after_cues(rows, texts), strict=True):
            targets = len(row.example.cues)
            losses.append(-scores[:targets].mean())
            if lengths := [len(ids) for _, ids in its_texts[targets:]]:
                means = scores[targets:] / scores.new_tensor(lengths)
                losses.append(ranking_loss(means, scores.new_tensor(self.worths_of(row.example))))
        return torch.stack(losses).sum()

    def _texts(self, row: Row[PairWithCues]) -> list[Cued]:
        """The target after each cue, and then the hypotheses."""
        cues, given = [cue_ids(self.tokenizer, c) for c in row.example.cues], row.example.hypotheses
        hypotheses = hypothesis_ids(self.tokenizer, given) if given else []
        return [(cue, tuple(row.labels)) for cue in cues] + [
            (cues[0], tuple(h)) for h in hypotheses
        ]

    def _after_cues(self, rows: list[Row[PairWithCues]], texts: list[list[Cued]]) -> list[Tensor]:
        """log P(text | source, cue), as that of the two together less that of the cue."""
        targets = [[part for cue, ids in its for part in (cue + ids, cue)] for its in texts]
        return [scores[::2] - scores[1::2] for scores in self._log_likelihoods(rows, targets)]


def ranking_loss(means: Tensor, worths: Tensor) -> Tensor:
    wanted = (worths / _TOLERANCE).softmax(0)
    return -_RANKING_WEIGHT * (wanted * (_SHARPNESS * means).log_softmax(0)).sum()
