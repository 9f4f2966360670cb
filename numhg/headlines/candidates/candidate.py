"""A headline as it would be printed, with what the rules find about it."""

import re
from dataclasses import dataclass

from calc.formulas.decimals import spell
from mhnhg.search.requests import GIVEN, Hypothesis, Search
from numhg.ranking.slot import ordinal_suffix
from numhg.verification.claims import claims
from numhg.verification.verdicts import NumeralCheck

_BARE_CURRENCY = re.compile(r"[$£€](?!\w|[ .]\d)")


@dataclass(frozen=True)
class Candidate:
    text: str
    hypothesis: Hypothesis
    checks: tuple[NumeralCheck, ...]
    strangers: tuple[str, ...] = ()
    """Its names that the article lacks."""

    @property
    def flagged(self) -> bool:
        return any(check.verdict != "supported" for check in self.checks)

    @property
    def is_broken(self) -> bool:
        """Its search ran out of tokens, or was denied the digits that it had led up to."""
        ran_out = self.hypothesis.search != GIVEN and self.hypothesis.tokens >= Search.max_tokens
        return ran_out or bool(_BARE_CURRENCY.search(self.text))

    @property
    def unsupported(self) -> bool:
        return any(check.verdict == "unsupported" for check in self.checks)


def with_digits(headline: str) -> str:
    """Write the first number word in digits."""
    for claim in claims(headline):
        numeral = (claim.otherwise or (claim,))[-1].numeral
        if numeral.counts and not claim.is_tentative:
            digits = spell(numeral.value)
            digits += ordinal_suffix(digits) if numeral.is_rank else ""
            return headline[: numeral.start] + digits + headline[numeral.end :]
    return headline
