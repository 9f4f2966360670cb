"""Learning MH-NHG's votes: the better a hypothesis is, the more it should weigh and gain."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.fusion_weights import load_fusion, save_fusion
from mhnhg.model.voting import Voting
from mhnhg.search.traces import Trace
from mhnhg.training.adapters import copy_t5
from mhnhg.training.examples import PairWithHypotheses, Row
from mhnhg.training.options import TrainOptions

_TOLERANCE = 0.25  # A hypothesis that is worth this much less should be e times less likely.
_KEPT_NUMBERS = 500_000_000  # Of states, between epochs: 2 GB.


@dataclass(frozen=True)
class Graded:
    """One article's hypotheses, and how good each is."""

    nodes: list[Trace]
    rivals: list[Trace]
    """Texts that compete with the nodes, and have no vote."""
    worths: list[float]
    """Of the nodes and then the rivals, against the gold headline."""


class VoteLearner:
    """T5 is frozen, and needs no backward pass. An article counts as one label."""

    predicts_tokens = False

    def __init__(
        self,
        base: ModelFolder,
        options: TrainOptions,
        device: torch.device,
        d: int,
        grade: Callable[[list[PairWithHypotheses]], list[Graded]],
    ) -> None:
        """`grade` is asked batch by batch, so that a short run pays for few of them."""
        self.base, self.grade, self.device = base, grade, device
        self.network = Voting(d)
        if base.votes:
            load_fusion(self.network, base)
        self.network.to(device)
        self._kept: dict[PairWithHypotheses, Graded] = {}
        self._room = _KEPT_NUMBERS

    def encode(self, examples: Sequence[PairWithHypotheses]) -> list[Row[PairWithHypotheses]]:
        return [Row(example, [0], [0]) for example in examples]

    def loss(self, rows: list[Row[PairWithHypotheses]]) -> Tensor:
        with torch.autocast(self.device.type, enabled=False):  # As `generate` runs it.
            batch = self._graded([row.example for row in rows])
            return torch.stack([loss_of(self.network, graded) for graded in batch]).sum()

    def _graded(self, examples: list[PairWithHypotheses]) -> list[Graded]:
        lacking = [example for example in examples if example not in self._kept]
        new = dict(zip(lacking, self.grade(lacking), strict=True))
        for example, graded in new.items():
            self._room -= sum(node.states.numel() for node in graded.nodes)
            if self._room > 0:
                self._kept[example] = graded
        return [new.get(example) or self._kept[example] for example in examples]

    def save(self, output: Path) -> None:
        copy_t5(self.base, output)
        save_fusion(self.network, output)


def loss_of(network: Voting, graded: Graded) -> Tensor:
    """Two cross-entropies with the worths: the node weights', and that of what a beam ranks by."""
    texts, ballot = graded.nodes + graded.rivals, network(graded.nodes)
    worths = ballot.weights.new_tensor(graded.worths) / _TOLERANCE
    totals = ballot.gains(texts) + worths.new_tensor([t.hypothesis.log_probability for t in texts])
    means = totals / worths.new_tensor([len(text.ids) for text in texts])
    by_weight: Tensor = (
        worths[: len(graded.nodes)].softmax(0) @ ballot.weights.clamp(min=1e-9).log()
    )
    by_score: Tensor = worths.softmax(0) @ (network.scale().exp() * means).log_softmax(0)
    return -by_weight - by_score
