"""The searches of the MH-NHG paper's section 2.3. Each is a rule for extending prefixes."""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from random import Random
from typing import NamedTuple

from mhnhg.runtime.decoder import Tokens
from mhnhg.runtime.top_k import NOISE_OFFSETS, TokenScores, TopKRequest
from mhnhg.search.requests import TEMPERATURE

_SPARE_TOKENS = 16


class Prefix(NamedTuple):
    """A sequence of tokens so far. `priority` is what its search ranks it by."""

    tokens: Tokens = ()
    log_probability: float = 0.0
    priority: float = 0.0

    def then(self, token: int, score: float) -> "Prefix":
        """Return this prefix extended by a token with the log probability `score`."""
        total = self.log_probability + score
        return Prefix((*self.tokens, token), total, total)


def top_by_priority(prefixes: Iterable[Prefix], count: int) -> list[Prefix]:
    """Return the `count` prefixes with the highest priority."""
    return heapq.nlargest(count, prefixes, key=lambda prefix: prefix.priority)


def likeliest_children(scored: Iterable[tuple[Prefix, TokenScores]]) -> Iterator[Prefix]:
    """Yield every scored extension of the prefixes, the likeliest first."""
    steps = [
        (prefix.log_probability + score, token, prefix.tokens)
        for prefix, best_next in scored
        for token, score in zip(best_next.tokens, best_next.scores, strict=True)
    ]
    steps.sort(key=itemgetter(0), reverse=True)
    return (Prefix((*tokens, token), total, total) for total, token, tokens in steps)


class Frontier:
    """The state of one search. The search has ended when no prefix is `live`."""

    def __init__(self, width: int, end: int, digits: bool = True) -> None:
        self.width, self.end, self.digits = width, end, digits
        self.live = [Prefix()]
        self.finished: list[Prefix] = []

    def request(self, prefix: Prefix) -> TopKRequest:
        """Return which next tokens the search needs scored after a prefix."""
        raise NotImplementedError

    def extend(self, results: Sequence[TokenScores], is_last: bool) -> None:
        """Advance by one token, given the result of each live prefix's request."""
        raise NotImplementedError

    def score(self, prefix: Prefix) -> float:
        """Return what finished hypotheses are ranked by, which is the mean log probability."""
        return prefix.log_probability / len(prefix.tokens)


class Greedy(Frontier):
    """Greedy search."""

    def request(self, prefix: Prefix) -> TopKRequest:
        """Ask for the likeliest token."""
        return TopKRequest(1, self.digits)

    def extend(self, results: Sequence[TokenScores], is_last: bool) -> None:
        """Append that token."""
        prefix = self.live[0].then(results[0].tokens[0], results[0].scores[0])
        has_ended = is_last or prefix.tokens[-1] == self.end
        self.live, self.finished = ([], [prefix]) if has_ended else ([prefix], [])


class Beam(Frontier):
    """Beam search, which ranks by mean log probability and stops as transformers does.

    With a `margin`, it drops every prefix that falls that far behind the best.
    """

    def __init__(self, width: int, end: int, digits: bool = True, margin: float = math.inf) -> None:
        super().__init__(width, end, digits)
        self._margin = margin

    def request(self, prefix: Prefix) -> TopKRequest:
        """Ask for one token more than the width, since one may be the end token."""
        return TopKRequest(self.width + 1, self.digits)

    def extend(self, results: Sequence[TokenScores], is_last: bool) -> None:
        """Keep the likeliest extensions."""
        children = likeliest_children(zip(self.live, results, strict=True))
        self._continue_with(self._within_margin(self._keep_finished(children, is_last)), is_last)

    def _keep_finished(self, children: Iterator[Prefix], is_last: bool) -> list[Prefix]:
        """Record the best finished `children`, and return the best unfinished ones."""
        best = list(islice(children, self.width))
        if finished := [prefix for prefix in best if is_last or prefix.tokens[-1] == self.end]:
            self.finished = heapq.nlargest(self.width, self.finished + finished, key=self.score)
        return self._unfinished(chain(best, children))

    def _unfinished(self, children: Iterable[Prefix]) -> list[Prefix]:
        return list(
            islice((prefix for prefix in children if prefix.tokens[-1] != self.end), self.width)
        )

    def _within_margin(self, prefixes: list[Prefix], ahead: Sequence[Prefix] = ()) -> list[Prefix]:
        """Return the prefixes within the margin of the best, counting finished ones and `ahead`."""
        best = max(
            (prefix.log_probability for prefix in (*prefixes, *ahead, *self.finished)), default=0
        )
        return [prefix for prefix in prefixes if prefix.log_probability >= best - self._margin]

    def _continue_with(self, live: list[Prefix], is_last: bool) -> None:
        is_full = len(self.finished) == self.width
        is_hopeless = is_full and all(self.score(p) <= self.score(self.finished[-1]) for p in live)
        self.live = [] if is_last or is_hopeless else live


class GuardedBeam(Beam):
    """Beam search for the likeliest texts among those whose prefixes `allows` accepts.

    It ranks by total log probability. By the mean, a long formula that copies many predictable
    tokens would beat a short one that is far likelier.
    """

    def __init__(
        self, width: int, end: int, allows: Callable[[Tokens], bool], margin: float = math.inf
    ) -> None:
        super().__init__(width, end, margin=margin)
        self._allows = allows

    def score(self, prefix: Prefix) -> float:
        """Return the total log probability."""
        return prefix.log_probability

    def request(self, prefix: Prefix) -> TopKRequest:
        """Ask for spare tokens, since some will be refused."""
        return TopKRequest(self.width + _SPARE_TOKENS)

    def _keep_finished(self, children: Iterator[Prefix], is_last: bool) -> list[Prefix]:
        return super()._keep_finished((p for p in children if self._allows(p.tokens)), is_last)


class StochasticBeam(Frontier):
    """Stochastic beam search (Kool et al., 2019), which samples without replacement.

    With a width of 1, this is ordinary sampling.
    """

    def __init__(self, width: int, end: int, digits: bool, random: Random) -> None:
        super().__init__(width, end, digits)
        self._random = random

    def request(self, prefix: Prefix) -> TopKRequest:
        """Ask for the top tokens under fresh Gumbel noise."""
        return TopKRequest(
            self.width, self.digits, noise_offset=self._random.randrange(NOISE_OFFSETS)
        )

    def extend(self, results: Sequence[TokenScores], is_last: bool) -> None:
        """Keep the extensions with the highest perturbed log probability."""
        children = [
            prefix.then(token, score)._replace(
                priority=_truncated_gumbel(
                    prefix.log_probability + perturbed,
                    perturbed - best_next.perturbed[0],
                    prefix.priority,
                )
            )
            for prefix, best_next in zip(self.live, results, strict=True)
            for token, score, perturbed in zip(
                best_next.tokens, best_next.scores, best_next.perturbed, strict=True
            )
        ]
        best = top_by_priority(self.finished + children, self.width)
        self.finished = [prefix for prefix in best if is_last or prefix.tokens[-1] == self.end]
        self.live = [prefix for prefix in best if prefix not in self.finished]


class TemperatureSampler(StochasticBeam):
    """Sampling at a temperature below 1."""

    def request(self, prefix: Prefix) -> TopKRequest:
        """Ask for a sample at that temperature."""
        return super().request(prefix)._replace(temperature=TEMPERATURE)


def _truncated_gumbel(gumbel: float, behind: float, parent: float) -> float:
    """Shift a child's Gumbel so that the largest among its siblings equals its parent's.

    `behind` is the child's Gumbel minus that largest one.
    """
    if not behind:
        return parent
    gap = parent - gumbel + math.log(-math.expm1(behind))
    return parent - max(gap, 0) - math.log1p(math.exp(-abs(gap)))
