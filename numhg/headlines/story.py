"""One article on its way through `generate`: its candidates so far, and how good each is."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from calc.article import Article
from calc.derivations.derivation import Derivation
from mhnhg.search.requests import Hypothesis, Node
from numhg.headlines.candidates.candidate import Candidate
from numhg.headlines.candidates.length import Length
from numhg.headlines.candidates.merit import Terms, terms
from numhg.headlines.candidates.names import Names
from numhg.headlines.cues import cue_for
from numhg.headlines.request import Request
from numhg.headlines.toolkit import Toolkit
from numhg.headlines.wanted import Wanted
from numhg.metrics.numerals import official_numerals
from numhg.options import GenerateOptions
from numhg.ranking.ranker import Option
from numhg.verification.checker import Checker


class Faults(NamedTuple):
    """The worst first. No merit makes up for one."""

    lacks_the_number: bool
    is_long: bool
    is_unsupported: bool
    miscounts: bool
    is_false: bool
    """`verify` flags it. Until it has been read, that is not known."""
    is_broken: bool
    loses_a_hedge: bool
    has_strangers: bool
    is_doubted: bool
    """By the rules until it has been read, and then by its support."""

    @property
    def calls_for_a_search(self) -> bool:
        return self.lacks_the_number or self.is_long or self.is_unsupported or self.miscounts


@dataclass(eq=False)
class Story:
    toolkit: Toolkit
    request: Request
    checker: Checker
    names: Names
    wanted: Wanted | None
    aside: Derivation | None
    """The wanted number, where that is not the first plan."""
    plans: list[Option]
    """The figures that its headline could have, the likeliest first."""
    nodes: list[Node]
    """MH-NHG's hypotheses: at first those that were given, and in the end all, with weights."""
    hypotheses: list[Hypothesis] = field(default_factory=list)
    """What the searches have written."""
    candidates: list[Candidate] = field(default_factory=list)
    """The first `styled` of those, as they would be printed, and their repairs."""
    styled: int = 0
    advisers: list[Node] = field(default_factory=list)
    """The nodes that have a say in the choice."""

    @property
    def article(self) -> Article:
        return self.checker.article

    @property
    def options(self) -> GenerateOptions:
        return self.toolkit.options

    @property
    def length(self) -> Length:
        return Length(self.options.max_words, self.options.max_chars)

    @property
    def needs_a_figure(self) -> bool:
        return self.wanted is not None or self.options.numerals == "one"

    def cue(self, figure: str = "") -> str:
        """What its searches open with. The wanted number is in them all."""
        learned, is_plain = (
            self.toolkit.writer.folder.settings.cues,
            self.options.style == "sentence",
        )
        return cue_for(learned, is_plain, self.wanted.figure if self.wanted else figure)

    def afresh(self) -> "Story":
        """A copy with no hypotheses yet."""
        return replace(self, hypotheses=[], candidates=[], styled=0, advisers=[])

    def figures(self, candidate: Candidate) -> tuple[str, ...]:
        """Its numerals as plans spell them, whatever the style."""
        return tuple(official_numerals(self.toolkit.house_style.as_trained(candidate.text)))

    def faults(self, candidate: Candidate) -> Faults:
        if self.options.numerals == "one":
            miscounts = len(official_numerals(candidate.text)) != 1
        elif self.options.numerals == "none":
            miscounts = bool(candidate.checks)
        else:
            has_none = all(numeral.kind == "implied" for numeral in self.article.numerals)
            miscounts = has_none and bool(candidate.checks)
        return Faults(
            lacks_the_number=self.wanted is not None and not self.wanted.is_used_by(candidate),
            is_long=not self.length.allows(candidate.text),
            is_unsupported=candidate.unsupported,
            miscounts=miscounts,
            is_false=False,
            is_broken=candidate.is_broken,
            loses_a_hedge=candidate.lost_hedge is not None,
            has_strangers=bool(candidate.strangers),
            is_doubted=candidate.flagged,
        )

    def terms(self) -> Terms:
        figures = list(map(self.figures, self.candidates))
        as_trained = self.toolkit.house_style.as_trained
        advice = [(as_trained(node.text), node.weight) for node in self.advisers]
        return terms(self.candidates, figures, self.plans, self.article, advice)

    def merits(self) -> dict[Candidate, float]:
        if not self.candidates:
            return {}
        by_name = self.terms()
        weights = [self.toolkit.planner.weights.get(name, 0) for name in by_name]
        merits = np.column_stack(list(by_name.values())) @ weights
        return dict(zip(self.candidates, merits.tolist(), strict=True))

    def ranked(self) -> list[Candidate]:
        """The best first. Among those as sound, each figure's best comes before any's second."""
        merits = self.merits()
        by_merit = sorted(merits, key=lambda c: (self.faults(c), -merits[c]))
        figures = [set(self.figures(candidate)) for candidate in by_merit]
        repeats = {c: figures[at] in figures[:at] for at, c in enumerate(by_merit)}
        return sorted(by_merit, key=lambda c: (self.faults(c), repeats[c]))
