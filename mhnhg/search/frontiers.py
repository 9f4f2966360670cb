"""The searches of the MH-NHG paper's section 2.3, each as the rule that extends its openings."""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from random import Random
from typing import NamedTuple

from mhnhg.runtime.decoder import Tokens
from mhnhg.search.offers import DRAWS, Offer, Wish
from mhnhg.search.requests import COOL

_SPARE_TOKENS = 16


class Path(NamedTuple):
    tokens: Tokens = ()
    log_probability: float = 0.0
    priority: float = 0.0

    @property
    def mean(self) -> float:
        return self.log_probability / len(self.tokens)

    def then(self, token: int, score: float) -> "Path":
        total = self.log_probability + score
        return Path((*self.tokens, token), total, total)


def foremost(paths: Iterable[Path], count: int) -> list[Path]:
    return heapq.nlargest(count, paths, key=lambda path: path.priority)


def likeliest_children(offered: Iterable[tuple[Path, Offer]]) -> Iterator[Path]:
    """The likeliest first. Few are wanted, so each is made only when it is asked for."""
    steps = [
        (path.log_probability + score, token, path.tokens)
        for path, offer in offered
        for token, score in zip(offer.tokens, offer.scores, strict=True)
    ]
    steps.sort(key=itemgetter(0), reverse=True)
    return (Path((*tokens, token), total, total) for total, token, tokens in steps)


class Frontier:
    """A search has ended when nothing is `live`."""

    def __init__(self, width: int, end: int, digits: bool = True) -> None:
        self.width, self.end, self.digits = width, end, digits
        self.live = [Path()]
        self.ended: list[Path] = []

    def wish(self, path: Path) -> Wish:
        raise NotImplementedError

    def extend(self, offers: Sequence[Offer], is_last: bool) -> None:
        """`offers` answers the wish for each live path."""
        raise NotImplementedError


class Greedy(Frontier):
    def wish(self, path: Path) -> Wish:
        return Wish(1, self.digits)

    def extend(self, offers: Sequence[Offer], is_last: bool) -> None:
        path = self.live[0].then(offers[0].tokens[0], offers[0].scores[0])
        has_ended = is_last or path.tokens[-1] == self.end
        self.live, self.ended = ([], [path]) if has_ended else ([path], [])


class Beam(Frontier):
    """Ranks whole hypotheses by their mean log probability, and stops as transformers does.

    With a `margin` it stops sooner: when every opening is that far behind one that has ended.
    """

    def __init__(self, width: int, end: int, digits: bool = True, margin: float = math.inf) -> None:
        super().__init__(width, end, digits)
        self._margin = margin

    def wish(self, path: Path) -> Wish:
        return Wish(self.width + 1, self.digits)

    def extend(self, offers: Sequence[Offer], is_last: bool) -> None:
        children = likeliest_children(zip(self.live, offers, strict=True))
        self._go_on(self._near(self._set_aside(children, is_last)), is_last)

    def _set_aside(self, children: Iterator[Path], is_last: bool) -> list[Path]:
        """Of `children`, the likeliest first, keep the best that have ended. Give the others."""
        best = list(islice(children, self.width))
        if ended := [path for path in best if is_last or path.tokens[-1] == self.end]:
            self.ended = sorted(self.ended + ended, key=lambda path: -path.mean)[: self.width]
        return self._unended(chain(best, children))

    def _unended(self, children: Iterable[Path]) -> list[Path]:
        return list(islice((path for path in children if path.tokens[-1] != self.end), self.width))

    def _near(self, paths: list[Path], ahead: Sequence[Path] = ()) -> list[Path]:
        """Those within the margin of each other, of any that have ended, and of those `ahead`."""
        best = max((path.log_probability for path in (*paths, *ahead, *self.ended)), default=0)
        return [path for path in paths if path.log_probability >= best - self._margin]

    def _go_on(self, live: list[Path], is_last: bool) -> None:
        is_full = len(self.ended) == self.width
        is_hopeless = is_full and all(path.mean <= self.ended[-1].mean for path in live)
        self.live = [] if is_last or is_hopeless else live


class GuardedBeam(Beam):
    """A beam of the openings that `allows` lets through."""

    def __init__(self, width: int, end: int, allows: Callable[[Tokens], bool]) -> None:
        super().__init__(width, end)
        self._allows = allows

    def wish(self, path: Path) -> Wish:
        return Wish(self.width + _SPARE_TOKENS)

    def _set_aside(self, children: Iterator[Path], is_last: bool) -> list[Path]:
        return super()._set_aside((p for p in children if self._allows(p.tokens)), is_last)


class StochasticBeam(Frontier):
    """Samples `width` hypotheses without replacement (Kool et al., 2019). Width 1 is sampling."""

    def __init__(self, width: int, end: int, digits: bool, random: Random) -> None:
        super().__init__(width, end, digits)
        self._random = random

    def wish(self, path: Path) -> Wish:
        return Wish(self.width, self.digits, draw=self._random.randrange(DRAWS))

    def extend(self, offers: Sequence[Offer], is_last: bool) -> None:
        children = [
            path.then(token, score)._replace(
                priority=_shifted(
                    path.log_probability + drawn, drawn - offer.drawn[0], path.priority
                )
            )
            for path, offer in zip(self.live, offers, strict=True)
            for token, score, drawn in zip(offer.tokens, offer.scores, offer.drawn, strict=True)
        ]
        best = foremost(self.ended + children, self.width)
        self.ended = [path for path in best if is_last or path.tokens[-1] == self.end]
        self.live = [path for path in best if path not in self.ended]


class CoolSampler(StochasticBeam):
    def wish(self, path: Path) -> Wish:
        return super().wish(path)._replace(temperature=COOL)


def _shifted(gumbel: float, behind: float, parent: float) -> float:
    """A child's Gumbel, `behind` its siblings' largest, once that is moved to their parent's."""
    if not behind:
        return parent
    gap = parent - gumbel + math.log(-math.expm1(behind))
    return parent - max(gap, 0) - math.log1p(math.exp(-abs(gap)))
