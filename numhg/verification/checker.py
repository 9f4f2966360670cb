"""What the rules and the ranker find about each numeral of a headline."""

from collections.abc import Iterator
from functools import partial

from calc.article import Article
from calc.derivations.focus import Values
from calc.derivations.matching import is_near
from calc.derivations.rules import PERCENTAGE
from calc.errors import InputError
from calc.quantities.notations.decades import Decade
from calc.quantities.numerals import Numeral
from calc.text.spacing import Spaced, spaced
from numhg.evidence import evidence_of
from numhg.options import VerifyOptions
from numhg.ranking.ranker import Ranker
from numhg.ranking.slot import check_length
from numhg.verification.claims import Claim, claims
from numhg.verification.findings import Finding
from numhg.verification.rules.agreement import Agreement
from numhg.verification.rules.amounts import Amount
from numhg.verification.rules.corrections import corrected
from numhg.verification.rules.eras import check_decade, check_season
from numhg.verification.rules.labels import check_label
from numhg.verification.rules.multiples import check_multiple
from numhg.verification.rules.scores_and_votes import check_score
from numhg.verification.rules.trends import opposite_trend
from numhg.verification.verdicts import NumeralCheck

MAX_SUMMARY, MAX_CLAIMS = 5000, 40
_TOUCHED = 80  # How many characters from a correction another numeral may be read differently.


class Checker:
    """Checks any number of headlines against one article."""

    def __init__(
        self, article: Article, ranker: Ranker, threshold: float = VerifyOptions.threshold
    ) -> None:
        self.article, self.ranker, self.threshold = article, ranker, threshold
        self.values = Values(article)
        self._findings: dict[str, list[Finding]] = {}
        self._checks: dict[str, tuple[NumeralCheck, ...]] = {}

    def check(self, headline: str) -> tuple[NumeralCheck, ...]:
        if headline not in self._checks:
            self._checks[headline] = self._check(headline)
        return self._checks[headline]

    def _check(self, headline: str) -> tuple[NumeralCheck, ...]:
        check_length(headline, MAX_SUMMARY)
        typed = spaced(headline)
        if not typed.text.strip():
            raise InputError("the headline is empty")
        if (count := len(claims(typed.text))) > MAX_CLAIMS:
            raise InputError(
                f"the headline has {count} numerals; the limit is {MAX_CLAIMS}: check it in parts"
            )
        return tuple(self._result(finding, typed) for finding in self.findings(typed.text))

    def repair(self, headline: str) -> str | None:
        """With the likeliest figure for the first wrong one, however unclear the article is."""
        guesses = filter(None, map(corrected, self.findings(spaced(headline).text)))
        return next((repaired for _, repaired in guesses), None)

    def findings(self, headline: str) -> list[Finding]:
        if headline not in self._findings:
            self._findings[headline] = [f for claim in claims(headline) for f in self._on(claim)]
        return self._findings[headline]

    def _on(self, claim: Claim) -> Iterator[Finding]:
        """Of two readings, one that passes stands. If neither does, the more detailed one."""
        finding = self._by_its_kind(claim)
        if not finding or (finding.verdict != "supported" and _may_be_read_otherwise(claim)):
            others = [
                other_finding for other in claim.otherwise for other_finding in self._on(other)
            ]
            if self._prefers(others, finding):
                yield from others
                return
        if finding and finding.source and finding.verdict == "supported":
            if word := opposite_trend(claim, finding.source, self.article):
                finding = Finding(claim, "doubtful", finding.source, f"the article says {word}")
        yield from filter(None, [finding])

    def _prefers(self, others: list[Finding], first: Finding | None) -> bool:
        if first and first.claim.is_share:  # `2 in 3 Crashes` may be two counts.
            sources = [other.source for other in others if other.verdict == "supported"]
            stated = {source.origin for source in sources if source and source.is_stated}
            return len(sources) == len(stated) == 2 and not self._splits_a_share(stated)
        return len(others) > 1 or any(other.verdict == "supported" or not first for other in others)

    def _splits_a_share(self, pair: set[Numeral]) -> bool:
        """As `4 in 5` does, of `one in five nurses, and four wards`."""
        shares = [set(d.evidence) for d in self.values.listed() if d.rule is PERCENTAGE]
        return pair not in shares and any(pair & share for share in shares)

    def _by_its_kind(self, claim: Claim) -> Finding | None:
        if isinstance(claim.era, Decade):
            return check_decade(claim, claim.era, self.article, self.values.about(claim.headline))
        if claim.era:
            return check_season(claim, claim.era, self.article)
        if claim.score:
            return check_score(claim, claim.score, self.article)
        if claim.is_multiple:
            return check_multiple(claim, self.article)
        if claim.numeral.is_label:
            return check_label(claim, self.article)
        forms = self.values.about(claim.headline, partial(is_near, claim.quantity))
        return Amount(Agreement(claim, self.article, forms), self.ranker).finding(self.threshold)

    def _correction(self, finding: Finding) -> tuple[str, str] | None:
        """Only where the article is clear, and the numeral then passes."""
        if not (finding.is_clear and (correction := corrected(finding))):
            return None
        suggestion, headline = correction
        start, end = finding.claim.sentence
        end += len(headline) - len(finding.claim.headline)
        at = finding.claim.numeral.start
        start, end = max(start, at - _TOUCHED), min(end, at + _TOUCHED)
        touched = [c for c in claims(headline) if start <= c.numeral.start < end]
        findings = [f for claim in touched for f in self._on(claim)]
        wrong = [f for f in self.findings(finding.claim.headline) if f.verdict != "supported"]
        known = {f.claim.numeral.text for f in wrong if f is not finding}
        is_right = all(f.verdict == "supported" or f.claim.numeral.text in known for f in findings)
        return (suggestion, headline) if findings and is_right else None

    def _result(self, finding: Finding, typed: Spaced) -> NumeralCheck:
        numeral, source = finding.claim.numeral, finding.source
        return NumeralCheck(
            *typed.span(numeral.start, numeral.end),
            finding.verdict,
            finding.probability,
            str(source.formula) if source and finding.verdict != "unsupported" else None,
            evidence_of(self.article, source) if source else (),
            finding.reason,
            *self._correction(finding) or (None, None),
        )


def _may_be_read_otherwise(claim: Claim) -> bool:
    """A bare `30s` may be seconds. `Her 30s`, a season and a score are nothing else."""
    if isinstance(claim.era, Decade):
        return claim.era.kind is None
    return not (claim.era or claim.score)
