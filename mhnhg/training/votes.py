"""Training MH-NHG's voting network to give better hypotheses more weight."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.weight_files import load_fusion, save_fusion
from mhnhg.model.voting import Voting
from mhnhg.search.scoring import Trace
from mhnhg.training.adapters import copy_t5
from mhnhg.training.examples import PairWithHypotheses, Row
from mhnhg.training.options import TrainOptions

_REWARD_TEMPERATURE = 0.25  # A reward lower by this much should be e times less likely.
_MAX_CACHED_FLOATS = 500_000_000  # Up to 2 GB of states are kept between epochs.


@dataclass(frozen=True)
class Graded:
    """One article's hypotheses, with their rewards."""

    nodes: list[Trace]
    rivals: list[Trace]
    """Texts that compete with the nodes, and have no vote."""
    rewards: list[float]
    """The rewards of the nodes and then of the rivals, against the gold headline."""


class VoteLearner:
    """The `Learner` of the voting network. T5 is frozen, and an article counts as one label."""

    predicts_tokens = False

    def __init__(
        self,
        base: ModelFolder,
        options: TrainOptions,
        device: torch.device,
        d: int,
        grade: Callable[[list[PairWithHypotheses]], list[Graded]],
    ) -> None:
        """Make the network.

        `grade` is called batch by batch, so a short run grades few articles.
        """
        self.base, self.grade, self.device = base, grade, device
        self.network = Voting(d)
        if base.votes:
            load_fusion(self.network, base)
        self.network.to(device)
        self._kept: dict[PairWithHypotheses, Graded] = {}
        self._room = _MAX_CACHED_FLOATS

    def encode(self, examples: Sequence[PairWithHypotheses]) -> list[Row[PairWithHypotheses]]:
        """Wrap the examples, which need no tokens."""
        return [Row(example, [0], [0]) for example in examples]

    def loss(self, rows: list[Row[PairWithHypotheses]]) -> Tensor:
        """Return the summed loss of the articles."""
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
        """Write the voting weights beside a copy of the base model's."""
        copy_t5(self.base, output)
        save_fusion(self.network, output)


def loss_of(network: Voting, graded: Graded) -> Tensor:
    """Return the cross-entropy of the rewards with the node weights, plus that with beam scores."""
    texts, votes = graded.nodes + graded.rivals, network(graded.nodes)
    rewards = votes.weights.new_tensor(graded.rewards) / _REWARD_TEMPERATURE
    totals = votes.gains(texts) + rewards.new_tensor([t.hypothesis.log_probability for t in texts])
    means = totals / rewards.new_tensor([len(text.ids) for text in texts])
    by_weight: Tensor = (
        rewards[: len(graded.nodes)].softmax(0) @ votes.weights.clamp(min=1e-9).log()
    )
    by_score: Tensor = rewards.softmax(0) @ (network.scale().exp() * means).log_softmax(0)
    return -by_weight - by_score
