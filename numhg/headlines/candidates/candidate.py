"""A headline as it would be printed, with what the rules find about it."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from calc.formulas.decimals import spell
from calc.text.terms import stem
from calc.text.words import SCALE_WORDS
from mhnhg.search.requests import Hypothesis
from mhnhg.text.spelling import SMALL_WORDS
from numhg.ranking.slot import ordinal_suffix
from numhg.verification.claims import claims
from numhg.verification.verdicts import NumeralCheck, Verification

_NEW_WORDS = 2
_EMPTY_WORDS = {*SMALL_WORDS, *SCALE_WORDS, *"about almost nearly over more than up".split()}


Figures = tuple[str, ...]
"""A headline's numerals, spelled as the planner spells them."""


class Faults(NamedTuple):
    """What is wrong with a candidate, the worst fault first. No score makes up for a fault."""

    lacks_wanted_number: bool
    is_too_long: bool
    is_unsupported: bool
    has_wrong_count: bool
    is_flagged: bool
    """Whether `verify` flags the candidate. It is False until the reader has read it."""
    is_unfinished: bool
    loses_hedge: bool
    has_unknown_names: bool
    is_doubted: bool
    """Whether the rules doubt the candidate or, once it has been read, its support is low."""

    @property
    def is_usable(self) -> bool:
        """Whether the candidate has none of the faults that call for another search."""
        breaks_an_option = self.lacks_wanted_number or self.is_too_long or self.has_wrong_count
        return not (breaks_an_option or self.is_unsupported)


@dataclass(frozen=True, eq=False)
class Candidate:
    """A headline as it would be printed, with what has been found out about it."""

    text: str
    hypothesis: Hypothesis
    figures: Figures
    checks: tuple[NumeralCheck, ...]
    """The rules' check of each numeral."""
    faults: Faults
    unknown_names: tuple[str, ...]
    """The names in the headline that the article lacks."""
    lost_hedge: str | None
    """The article's hedge, attribution or exact percentage that the headline leaves out."""
    verification: Verification | None = None
    """The result of `verify`, once the reader has read the candidate."""

    @property
    def flagged(self) -> bool:
        """Whether the rules flag any numeral."""
        return any(check.verdict != "supported" for check in self.checks)

    @property
    def support(self) -> float:
        """The support that `verify` gave, or 0 before it has been asked."""
        return (self.verification and self.verification.support) or 0.0

    @property
    def is_sure(self) -> bool:
        """Whether the candidate is neither flagged nor doubted."""
        return not (self.faults.is_flagged or self.faults.is_doubted)

    @property
    def is_printable(self) -> bool:
        """Whether the candidate is sure and finished, and keeps the article's hedges."""
        return self.is_sure and not (self.faults.is_unfinished or self.faults.loses_hedge)

    def repeats(self, other: "Candidate") -> bool:
        """Return whether this only rounds the other's figures otherwise, or swaps a single word."""
        is_reworded = len(self._words - other._words) >= _NEW_WORDS
        return self._mentions == other._mentions and not is_reworded

    @property
    def _mentions(self) -> set[str]:
        """Return the article's numerals that the candidate's numerals come from."""
        return {span.text for check in self.checks for span in check.evidence}

    @property
    def _words(self) -> set[str]:
        words = re.findall(r"(?<![\w.])[a-z]{2,}", self.text.lower())
        return {stem(word) for word in words if word not in _EMPTY_WORDS}


def with_digits(headline: str) -> str:
    """Write the first number word in digits."""
    for claim in claims(headline):
        numeral = (claim.otherwise or (claim,))[-1].numeral
        if numeral.counts and not claim.is_tentative:
            digits = spell(numeral.value)
            digits += ordinal_suffix(digits) if numeral.is_rank else ""
            return headline[: numeral.start] + digits + headline[numeral.end :]
    return headline
