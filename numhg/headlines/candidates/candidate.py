"""A headline as it would be printed, with what the rules find about it."""

import re
from dataclasses import dataclass

from calc.formulas.decimals import spell
from calc.text.stems import stem
from calc.text.words import SCALE_WORDS
from mhnhg.search.requests import GIVEN, Hypothesis, Search
from mhnhg.text.spelling import SMALL_WORDS
from numhg.headlines.candidates.loose_ends import is_broken_off
from numhg.ranking.slot import ordinal_suffix
from numhg.verification.claims import claims
from numhg.verification.verdicts import NumeralCheck

_NEW_WORDS = 2
_EMPTY_WORDS = {*SMALL_WORDS, *SCALE_WORDS, *"about almost nearly over more than up".split()}


@dataclass(frozen=True)
class Candidate:
    text: str
    hypothesis: Hypothesis
    checks: tuple[NumeralCheck, ...]
    strangers: tuple[str, ...] = ()
    """Its names that the article lacks."""
    lost_hedge: str | None = None
    """The article's hedge, attribution or exact percentage that it leaves out."""

    @property
    def flagged(self) -> bool:
        return any(check.verdict != "supported" for check in self.checks)

    @property
    def is_broken(self) -> bool:
        """Its search ran out of tokens, or it stops in the middle of a phrase."""
        ran_out = self.hypothesis.search != GIVEN and self.hypothesis.tokens >= Search.max_tokens
        return ran_out or is_broken_off(self.text)

    @property
    def unsupported(self) -> bool:
        return any(check.verdict == "unsupported" for check in self.checks)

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
