"""The verdict on each numeral of a headline."""

from collections.abc import Iterator
from dataclasses import dataclass

from calc.article import Article
from calc.errors import InputError
from calc.listing import exact_values, forms
from calc.spacing import Spaced, spaced
from numhg.evidence import Evidence, evidence_of
from numhg.ranking.ranker import Ranker
from numhg.ranking.slot import check_length
from numhg.verification.claims import Claim, claims
from numhg.verification.corrections import corrected
from numhg.verification.figures import Figure
from numhg.verification.findings import Finding, Verdict, unsupported
from numhg.verification.labels import check_label
from numhg.verification.multiples import check_multiple
from numhg.verification.results import check_score
from numhg.verification.support import Support
from numhg.verification.trends import opposite_trend

MAX_SUMMARY = 5000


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
    """How likely the article makes this numeral, in this place."""
    formula: str | None = None
    evidence: tuple[Evidence, ...] = ()
    reason: str | None = None
    suggestion: str | None = None
    corrected_headline: str | None = None


class Checker:
    """Checks any number of headlines against one article."""

    def __init__(self, article: Article, ranker: Ranker, threshold: float = 0.08) -> None:
        self.article, self.ranker, self.threshold = article, ranker, threshold
        self.forms = [(exact, tuple(forms(exact))) for exact in exact_values(article)]
        self._found: dict[str, list[Finding]] = {}

    def check(self, headline: str) -> tuple[NumeralCheck, ...]:
        if not headline.strip():
            raise InputError("the headline is empty")
        check_length(headline, MAX_SUMMARY)
        typed = spaced(headline)
        return tuple(self._result(finding, typed) for finding in self.findings(typed.text))

    def repair(self, headline: str) -> str | None:
        """With the likeliest figure for the first wrong one, however unclear the article is."""
        guesses = (f for f in self.findings(spaced(headline).text) if f.right)
        return next((corrected(finding)[1] for finding in guesses), None)

    def findings(self, headline: str) -> list[Finding]:
        if headline not in self._found:
            self._found[headline] = [f for claim in claims(headline) for f in self._on(claim)]
        return self._found[headline]

    def _on(self, claim: Claim) -> Iterator[Finding]:
        """Of two readings, one that passes stands. If neither does, the more detailed one."""
        if claim.score:
            finding = check_score(claim, claim.score, self.article)
        elif claim.is_multiple:
            finding = check_multiple(claim, self.article)
        elif claim.numeral.is_label:
            finding = check_label(claim, self.article)
        else:
            support = Support(claim, self.article, self.forms)
            finding = Figure(support, self.ranker).finding(self.threshold)
        if not finding or (finding.verdict != "supported" and not claim.score):
            others = [found for other in claim.otherwise for found in self._on(other)]
            if len(others) > 1 or (others and others[0].verdict == "supported"):
                yield from others
                return
        if finding and finding.source and finding.verdict == "supported":
            if word := opposite_trend(claim, finding.source, self.article):
                finding = unsupported(claim, f"the article says {word}", finding.source)
        yield from filter(None, [finding])

    def _correction(self, finding: Finding) -> tuple[str, str] | None:
        """Only where the article is clear, and the numeral then passes."""
        if not (finding.right and finding.is_clear):
            return None
        suggestion, headline = corrected(finding)
        start, end = finding.claim.sentence
        end += len(headline) - len(finding.claim.headline)
        touched = [c for c in claims(headline) if start <= c.numeral.start < end]
        found = [f for claim in touched for f in self._on(claim)]
        wrong = [f for f in self.findings(finding.claim.headline) if f.verdict != "supported"]
        known = {f.claim.numeral.text for f in wrong if f is not finding}
        is_right = all(f.verdict == "supported" or f.claim.numeral.text in known for f in found)
        return (suggestion, headline) if found and is_right else None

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
