"""One article's candidates: what is wrong with each, their order, and what else to search for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mhnhg.search.requests import Hypothesis, Node, Search
from numhg.headlines.candidates import Candidate, candidates
from numhg.headlines.choice import Terms, terms
from numhg.headlines.length import Length
from numhg.headlines.plans import Planner, held_figure
from numhg.headlines.style import House
from numhg.headlines.wanted import Wanted
from numhg.metrics.numerals import official_numerals
from numhg.options import GenerateOptions
from numhg.ranking.ranker import Option
from numhg.verification.checker import Checker

_HELD_BEAMS = 4
_RIVALS = 2
_WORTH_A_SEARCH = 0.3  # A plan's probability, over that of the best plan that a beam has.
_WORTH_AN_ALTERNATIVE = 0.01
_LAST_RESORTS = 4


class Faults(NamedTuple):
    """The worst first. No merit makes up for one."""

    lacks_the_number: bool
    is_long: bool
    is_unsupported: bool
    miscounts: bool
    is_false: bool
    """`verify` flags it. Until it has been read, that is not known."""
    has_strangers: bool
    is_doubted: bool
    """By the rules until it has been read, and then by its support."""

    @property
    def calls_for_a_search(self) -> bool:
        return self.lacks_the_number or self.is_long or self.is_unsupported or self.miscounts


class Pool:
    def __init__(
        self,
        checker: Checker,
        wanted: Wanted | None,
        house: House,
        planner: Planner,
        options: GenerateOptions,
    ) -> None:
        self.checker, self.article, self.wanted = checker, checker.article, wanted
        self._house, self._weights, self._options = house, planner.weights, options
        self.length = Length(options.max_words, options.max_chars)
        self.plans = planner.plan(self.article, checker.values.listed())
        self.hypotheses: list[Hypothesis] = []
        self.candidates: list[Candidate] = []
        self.nodes: list[Node] = []
        """Those that have a say in the choice."""
        self._names = house.names_in(self.article)

    @property
    def needs_a_figure(self) -> bool:
        return self.wanted is not None or self._options.numerals == "one"

    def add(self, hypotheses: Sequence[Hypothesis]) -> None:
        self.hypotheses += hypotheses
        is_one = self._options.numerals == "one"
        self.candidates = candidates(
            self.hypotheses, self.checker, self._names, self._styled, is_one
        )

    def _styled(self, headline: str) -> str:
        styled = self._house.styled(headline, self.article)
        return self.wanted.respelled(styled, headline) if self.wanted else styled

    def figures(self, candidate: Candidate) -> tuple[str, ...]:
        """Its numerals as plans spell them, whatever the style."""
        return tuple(official_numerals(self._house.as_trained(candidate.text)))

    def faults(self, candidate: Candidate) -> Faults:
        if self._options.numerals == "one":
            miscounts = len(official_numerals(candidate.text)) != 1
        elif self._options.numerals == "none":
            miscounts = bool(candidate.checks)
        else:
            has_none = all(numeral.kind == "implied" for numeral in self.article.numerals)
            miscounts = has_none and bool(candidate.checks)
        return Faults(
            lacks_the_number=self.wanted is not None and not self.wanted.is_in(candidate.text),
            is_long=not self.length.allows(candidate.text),
            is_unsupported=candidate.unsupported,
            miscounts=miscounts,
            is_false=False,
            has_strangers=bool(candidate.strangers),
            is_doubted=candidate.flagged,
        )

    def terms(self) -> Terms:
        figures = list(map(self.figures, self.candidates))
        support = [(self._house.as_trained(node.text), node.weight) for node in self.nodes]
        return terms(self.candidates, figures, self.plans, self.article, support)

    def merits(self) -> dict[Candidate, float]:
        if not self.candidates:
            return {}
        own = self.terms()
        merits = np.column_stack(list(own.values())) @ [self._weights.get(name, 0) for name in own]
        return dict(zip(self.candidates, merits.tolist(), strict=True))

    def ranked(self) -> list[Candidate]:
        """The best first. Among those as sound, each figure's best comes before any's second."""
        merits = self.merits()
        by_merit = sorted(merits, key=lambda c: (self.faults(c), -merits[c]))
        figures = [set(self.figures(candidate)) for candidate in by_merit]
        repeats = {c: figures[at] in figures[:at] for at, c in enumerate(by_merit)}
        return sorted(by_merit, key=lambda c: (self.faults(c), repeats[c]))

    def further_searches(self, first: Search) -> Iterator[Search]:
        """Each is decided on after the one before it has been added."""
        made = {first}
        for search in self._wished_for(first):
            if search not in made:
                made.add(search)
                yield search

    def last_resort(self, first: Search, rejected: Candidate) -> Search:
        """For when the best candidates were all read, and none was sure."""
        if self.wanted:
            return Search(3 * first.width, figure=self.wanted.figure)
        if self._options.numerals == "one":
            stated = (plan for plan in self.plans if plan.derivation.is_stated)
            if other := next((p for p in stated if p.text not in self.figures(rejected)), None):
                return _held_to(other)
        return replace(first, width=2 * first.width, digits=self._options.numerals == "one")

    def _wished_for(self, first: Search) -> Iterator[Search]:
        n, wider = self._options.n, replace(first, width=3 * first.width)
        if self.wanted:
            widths = (max(_HELD_BEAMS, 2 * n), wider.width)
            held = (Search(width, figure=self.wanted.figure) for width in widths)
            yield from (search for search in held if len(self._fit()) < n)
            return
        if self._options.numerals == "none":
            yield from [wider] if len(self._fit()) < n else []
            return
        if self._options.numerals == "one" or any(map(self.figures, self.ranked()[:1])):
            yield from map(_held_to, self._rivals())
        if str(self.length) and len(self._fit()) < n:
            yield wider
        if self._options.numerals == "auto" and len(self._fit()) < n:
            yield replace(first, digits=False)
        if self._options.numerals == "one":
            stated = [plan for plan in self.plans if plan.derivation.is_stated]
            for plan in (*self.plans[:_LAST_RESORTS], *stated[:_LAST_RESORTS]):
                if not self._fit():
                    yield _held_to(plan)
        for plan in self.plans[: 2 * n] if n > 1 else ():
            have = self._figures_in_hand()
            if len(have) < n and plan.text not in have:
                if plan.probability >= _WORTH_AN_ALTERNATIVE or plan.derivation.is_stated_cardinal:
                    yield _held_to(plan)

    def _rivals(self) -> Iterator[Option]:
        """The likely plans that no beam has."""
        for plan in self.plans[:_RIVALS]:
            have = self._figures_in_hand()
            best = max((own.probability for own in self.plans if own.text in have), default=0)
            if plan.text not in have and plan.probability >= _WORTH_A_SEARCH * best:
                yield plan

    def _fit(self) -> list[Candidate]:
        return [c for c in self.candidates if not self.faults(c).calls_for_a_search]

    def _figures_in_hand(self) -> set[str]:
        return {figure for candidate in self._fit() for figure in self.figures(candidate)}


def _held_to(plan: Option) -> Search:
    return Search(_HELD_BEAMS, figure=held_figure(plan.derivation))
