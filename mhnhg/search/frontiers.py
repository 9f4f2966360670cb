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
        children = self._children(scores, *self._totals(scores).topk(self._few(scores)))
        children.sort(key=lambda path: -path.priority)
        self.ended += [p for p in children[: self.width] if is_last or p.tokens[-1] == self.end]
        self.ended = sorted(self.ended, key=lambda path: -path.mean)[: self.width]
        live = [path for path in children if path.tokens[-1] != self.end][: self.width]
        is_full = len(self.ended) == self.width
        is_hopeless = is_full and all(path.mean <= self.ended[-1].mean for path in live)
        self.live = [] if is_last or is_hopeless else live

    def _few(self, scores: Tensor) -> int:
        return min(self.width + 1, scores.shape[1])


class RequiringBeam(Beam):
    """A beam search whose hypotheses each hold one of the `required` tokens, at any place.

    Openings that have none yet wait in a beam of their own, as in grid beam search (Hokamp and
    Liu, 2017), so that they cannot crowd out the others.
    """

    def __init__(self, width: int, end: int, required: Tensor) -> None:
        """`required` is [vocabulary], and true at those tokens."""
        super().__init__(width, end)
        self._required = required

    def extend(self, scores: Tensor, is_last: bool) -> None:
        has_one = torch.stack([self._required[list(path.tokens)].any() for path in self.live])
        meets = has_one[:, None] | self._required
        lacking = scores.masked_fill(meets, -math.inf)
        lacking[:, self.end] = -math.inf
        waiting = self._children(lacking, *self._totals(lacking).topk(self._few(scores)))
        super().extend(scores.masked_fill(~meets, -math.inf), is_last)
        if self.live:
            self.live += sorted(waiting, key=lambda path: -path.priority)[: self.width]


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
