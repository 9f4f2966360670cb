"""What `verify` says of a headline, and of each numeral in it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from numhg.evidence import Evidence
from numhg.verification.findings import Verdict

HeadlineVerdict = Literal["supported", "doubtful", "unsupported", "no-numerals"]


@dataclass(frozen=True)
class NumeralCheck:
    """`headline[start:end]` is `text`.

    An unsupported numeral has no `formula`, and its `evidence` is what the article gives instead.
    """

    text: str
    start: int
    end: int
    verdict: Verdict
    probability: float
    """How likely the ranker finds this numeral, in this place."""
    formula: str | None = None
    evidence: tuple[Evidence, ...] = ()
    reason: str | None = None
    suggestion: str | None = None
    corrected_headline: str | None = None
    computed: bool = False
    """The article does not state the figure, which follows from others by `formula`."""
    working: str | None = None
    """The sum in words, such as `44,300 to 31,000 is a fall of 30%`."""


@dataclass(frozen=True)
class Words:
    """`headline[start:end]` is `text`."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Verification:
    verdict: HeadlineVerdict
    numerals: tuple[NumeralCheck, ...]
    warnings: tuple[str, ...] = ()
    support: float | None = None
    """How likely the whole headline is to be true. None, where no reader was asked."""
    reason: str | None = None
    doubted_words: tuple[Words, ...] = ()
    """The words that make a headline doubtful, where the reader can tell."""

    @property
    def flagged(self) -> bool:
        return self.verdict in ("doubtful", "unsupported")


def worst(verdicts: Iterable[HeadlineVerdict]) -> HeadlineVerdict:
    order: list[HeadlineVerdict] = ["unsupported", "doubtful", "supported", "no-numerals"]
    return min(verdicts, key=order.index, default="no-numerals")
