"""What the generate job gives for one article."""

from dataclasses import dataclass

from mhnhg.search.requests import Hypothesis, Node
from numhg.headlines.planner import Plan
from numhg.verification.verdicts import NumeralCheck


@dataclass(frozen=True)
class WrittenHeadline:
    headline: str
    numerals: tuple[NumeralCheck, ...]
    alternatives: tuple[str, ...]
    """Up to `n - 1` other headlines, the best first."""
    hypotheses: tuple[Hypothesis, ...]
    """What the decoder wrote, before it was recased, checked and repaired."""
    warnings: tuple[str, ...]
    nodes: tuple[Node, ...] = ()
    """The hypotheses that MH-NHG fused, with their weights."""
    plans: tuple[Plan, ...] = ()
    """The likeliest figures for this article's headline, the likeliest first."""
    support: float | None = None
    """As `verify` gives it. None for the plain and fusion methods, which check nothing."""
