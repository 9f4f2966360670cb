"""From a model's raw hypotheses to checked headlines, with their repairs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from calc.formulas.decimals import spell
from calc.text.spacing import spaced
from mhnhg.search.requests import Hypothesis
from mhnhg.text.spelling import unfold
from numhg.headlines.garbling import mended
from numhg.headlines.names import Names
from numhg.metrics.numerals import official_numerals
from numhg.ranking.slot import MAX_HEADLINE, ordinal_suffix
from numhg.verification.checker import Checker
from numhg.verification.claims import claims
from numhg.verification.verdicts import NumeralCheck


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
    def unsupported(self) -> bool:
        return any(check.verdict == "unsupported" for check in self.checks)


def candidates(
    hypotheses: Iterable[Hypothesis],
    checker: Checker,
    names: Names,
    styled: Callable[[str], str],
    one_numeral: bool,
) -> list[Candidate]:
    """Hypotheses that differ only in case are one candidate."""
    found: dict[str, Candidate] = {}
    for hypothesis in hypotheses:
        text = unfold(hypothesis.text, checker.article.text)[:MAX_HEADLINE].strip()
        if one_numeral and not official_numerals(text):
            text = with_digits(text)
        text = spaced(styled(text)).text
        text = text and styled(mended(text, checker.findings(text)))
        if not text or text.lower() in found:
            continue
        candidate = Candidate(text, hypothesis, checker.check(text), names.lacking(hypothesis.text))
        found[text.lower()] = candidate
        if (repair := styled(checker.repair(text) or text)).lower() not in found:
            repaired = replace(candidate, text=repair, checks=checker.check(repair))
            if not repaired.flagged:
                found[repair.lower()] = repaired
    return list(found.values())


def with_digits(headline: str) -> str:
    """Write the first number word in digits."""
    for claim in claims(headline):
        numeral = (claim.otherwise or (claim,))[-1].numeral
        if numeral.counts and not claim.is_tentative:
            digits = spell(numeral.value)
            digits += ordinal_suffix(digits) if numeral.is_rank else ""
            return headline[: numeral.start] + digits + headline[numeral.end :]
    return headline
