"""What `generate` is asked for one article, and what it returns."""

from collections.abc import Sequence
from dataclasses import dataclass

from calc.article import Article
from mhnhg.search.requests import Hypothesis, Node
from numhg.headlines.hypotheses import ModelHypothesis
from numhg.headlines.planner import Plan
from numhg.headlines.wanted import Number
from numhg.verification.verdicts import NumeralCheck

GivenHypotheses = Sequence[str | ModelHypothesis] | None


@dataclass(frozen=True)
class Request:
    """An article that needs a headline, with the hypotheses and the number that its row gives."""

    text: str
    """The article, exactly as it was given."""
    article: Article
    warnings: tuple[str, ...] = ()
    """The warnings from reading the article."""
    hypotheses: GivenHypotheses = None
    number: Number = None


@dataclass(frozen=True)
class WrittenHeadline:
    """A generated headline, with the checks of its numerals and how it was chosen."""

    headline: str
    numerals: tuple[NumeralCheck, ...]
    alternatives: tuple[str, ...]
    """Up to `n - 1` other headlines, the best first."""
    hypotheses: tuple[Hypothesis, ...]
    """What the decoder wrote, before it was recased, checked and repaired."""
    warnings: tuple[str, ...]
    nodes: tuple[Node, ...] = ()
    """MH-NHG's hypotheses, with their weights."""
    plans: tuple[Plan, ...] = ()
    """The likeliest figures for this article's headline, the likeliest first."""
    support: float | None = None
    """The support that `verify` gives. The plain and fusion methods check nothing and give None."""
