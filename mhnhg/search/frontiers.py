"""The searches of the MH-NHG paper's section 2.3, each as the rule that extends its openings."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from mhnhg.t5.decoder import Tokens


@dataclass(frozen=True)
class Path:
    tokens: Tokens = ()
    log_probability: float = 0.0
    priority: float = 0.0

    @property
    def mean(self) -> float:
        return self.log_probability / len(self.tokens)


class Frontier:
    """A search has ended when nothing is `live`."""

    def __init__(self, width: int, end: int) -> None:
        self.width, self.end = width, end
        self.live = [Path()]
        self.ended: list[Path] = []

    def extend(self, scores: Tensor, is_last: bool) -> None:
        """`scores` is [live, vocabulary]: the next token's log probabilities."""
        raise NotImplementedError

    def _children(self, scores: Tensor, priorities: Tensor, tokens: Tensor) -> list[Path]:
        """`priorities` and `tokens` are [live, children]."""
        rows = zip(scores.gather(1, tokens).tolist(), priorities.tolist(), strict=True)
        return [
            Path((*path.tokens, token), path.log_probability + score, priority)
            for path, chosen, row in zip(self.live, tokens.tolist(), rows, strict=True)
            for token, score, priority in zip(chosen, *row, strict=True)
            if score > -math.inf
        ]

    def _totals(self, scores: Tensor) -> Tensor:
        return scores + scores.new_tensor([path.log_probability for path in self.live])[:, None]


class Greedy(Frontier):
    def extend(self, scores: Tensor, is_last: bool) -> None:
        (path,) = self._children(scores, *scores.max(1, keepdim=True))
        has_ended = is_last or path.tokens[-1] == self.end
        self.live, self.ended = ([], [path]) if has_ended else ([path], [])


class Beam(Frontier):
    """Ranks whole hypotheses by their mean log probability, and stops as transformers does."""

    def extend(self, scores: Tensor, is_last: bool) -> None:
        self._go_on(self._set_aside(self._best(scores), is_last), is_last)

    def _best(self, scores: Tensor) -> list[Path]:
        few = min(self.width + 1, scores.shape[1])
        children = self._children(scores, *self._totals(scores).topk(few))
        return sorted(children, key=lambda path: -path.priority)

    def _set_aside(self, children: list[Path], is_last: bool) -> list[Path]:
        """Keep those that have ended, and give the best of the others."""
        self.ended += [p for p in children[: self.width] if is_last or p.tokens[-1] == self.end]
        self.ended = sorted(self.ended, key=lambda path: -path.mean)[: self.width]
        return [path for path in children if path.tokens[-1] != self.end][: self.width]

    def _go_on(self, live: list[Path], is_last: bool) -> None:
        is_full = len(self.ended) == self.width
        is_hopeless = is_full and all(path.mean <= self.ended[-1].mean for path in live)
        self.live = [] if is_last or is_hopeless else live


class StochasticBeam(Frontier):
    """Samples `width` hypotheses without replacement (Kool et al., 2019). Width 1 is sampling."""

    def __init__(self, width: int, end: int, generator: torch.Generator) -> None:
        super().__init__(width, end)
        self._generator = generator

    def extend(self, scores: Tensor, is_last: bool) -> None:
        scores = scores.log_softmax(1)  # Forbidden tokens have left a gap in the distribution.
        uniform = torch.rand(scores.shape, generator=self._generator, device=scores.device)
        noise = -(-uniform.clamp(min=1e-20).log()).log()
        drawn, tokens = (self._totals(scores) + noise).topk(min(self.width, scores.shape[1]))
        # Shift each parent's Gumbels so that their maximum is the parent's own.
        drawn = drawn.cpu().double()
        parents = drawn.new_tensor([path.priority for path in self.live])[:, None]
        gap = parents - drawn + (-(drawn - drawn[:, :1]).expm1()).log()
        priorities = parents - torch.nn.functional.softplus(gap)
        paths = self.ended + self._children(scores, priorities, tokens)
        best = sorted(paths, key=lambda path: -path.priority)[: self.width]
        self.ended = [path for path in best if is_last or path.tokens[-1] == self.end]
        self.live = [path for path in best if path not in self.ended]
