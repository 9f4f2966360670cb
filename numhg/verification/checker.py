"""What the rules and the ranker find about each numeral of a headline."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from calc.article import Article
from calc.derivations.matching import is_near
from calc.derivations.rules import PERCENTAGE
from calc.derivations.values import Values
from calc.errors import InputError
from calc.preemption import preemption_point
from calc.quantities.notations.decades import Decade
from calc.quantities.numerals import Numeral
from calc.text.normalizing import MappedText, normalize
from numhg.evidence import evidence_of
from numhg.options import MIN_PROBABILITY
from numhg.ranking.ranker import Ranker
from numhg.ranking.slot import check_length
from numhg.verification.arithmetic.cells import check_with_tables
from numhg.verification.arithmetic.worksheet import Worksheet
from numhg.verification.claims import Claim, claims, statement_spans
from numhg.verification.findings import Finding, named
from numhg.verification.rules.agreement import Agreement
from numhg.verification.rules.amounts import AmountCheck
from numhg.verification.rules.corrections import best_guess, correction, with_numerals
from numhg.verification.rules.eras import check_decade, check_season
from numhg.verification.rules.labels import check_label
from numhg.verification.rules.multiples import check_multiple
from numhg.verification.rules.scores_and_votes import check_score
from numhg.verification.rules.trends import opposite_trend
from numhg.verification.verdicts import NumeralCheck, with_finding

MAX_SUMMARY, MAX_CLAIMS = 5000, 40


class Checker:
    """Checks any number of headlines against one article.

    A numeral is doubtful where the ranker's probability for it is below `threshold`.
    For a draft, `preceding` gives the sentence that comes before each of its sentences.
    """

    def __init__(
        self,
        article: Article,
        ranker: Ranker,
        threshold: float = MIN_PROBABILITY,
        preceding: Mapping[str, str] | None = None,
    ) -> None:
        self._preceding = preceding or {}
        self.article, self.ranker, self.threshold = article, ranker, threshold
        self.values = Values(article)
        self._findings: dict[str, list[Finding]] = {}
        self._checks: dict[str, tuple[NumeralCheck, ...]] = {}
        self._worksheets: dict[Claim, Worksheet] = {}

    def check(self, headline: str) -> tuple[NumeralCheck, ...]:
        """Return the rules' verdict on each numeral, with any correction."""
        if headline not in self._checks:
            self._checks[headline] = self._check(headline)
        return self._checks[headline]

    def _check(self, headline: str) -> tuple[NumeralCheck, ...]:
        check_length(headline, MAX_SUMMARY)
        mapped = normalize(headline)
        if not mapped.text.strip():
            raise InputError("the headline is empty")
        if (count := len(claims(mapped.text))) > MAX_CLAIMS:
            raise InputError(
                f"the headline has {count} numerals; the limit is {MAX_CLAIMS}: check it in parts"
            )
        findings, corrections = self.findings(mapped.text), self._corrections(mapped.text)
        return tuple(
            self._result(finding, mapped, corrections.get(finding.claim.numeral.start))
            for finding in findings
        )

    def repair(self, headline: str) -> str | None:
        """Return the headline with a best guess for its first wrong figure, however uncertain."""
        text = normalize(headline).text
        for finding in self.findings(text):
            if guess := best_guess(finding):
                return with_numerals(text, {finding.claim.numeral: guess})
        return None

    def findings(self, headline: str) -> list[Finding]:
        """Return the finding on each of the headline's claims."""
        if headline not in self._findings:
            self._findings[headline] = [
                f for claim in claims(headline) for f in self._findings_on(claim)
            ]
        return self._findings[headline]

    def worksheet(self, claim: Claim) -> Worksheet:
        """Return the cells and the calculations that may lie behind a claim."""
        if claim not in self._worksheets:
            preceding = self._preceding.get(claim.headline, "")
            self._worksheets[claim] = Worksheet(claim, self.article, self.values.exact, preceding)
        return self._worksheets[claim]

    def _findings_on(self, claim: Claim) -> Iterator[Finding]:
        """Yield a claim's findings. Of two readings, prefer one that passes, else the finer one."""
        preemption_point()
        finding = self.worksheet(claim).preferred_to(self._by_its_kind(claim))
        if not finding or (finding.verdict != "supported" and _has_another_reading(claim)):
            others = [
                other_finding
                for other in claim.otherwise
                for other_finding in self._findings_on(other)
            ]
            if self._prefers(others, finding):
                yield from others
                return
        if finding and finding.source and finding.verdict == "supported":
            if word := opposite_trend(claim, finding.source, self.article):
                reason = f"the article says {word}"
                finding = Finding(claim, "doubtful", finding.source, reason, rule="opposite trend")
        yield from filter(None, [finding])

    def _prefers(self, others: list[Finding], first: Finding | None) -> bool:
        if first and first.claim.is_share:  # `2 in 3 Crashes` may be two counts.
            sources = [other.source for other in others if other.verdict == "supported"]
            stated = {source.origin for source in sources if source and source.is_stated}
            return len(sources) == len(stated) == 2 and not self._splits_a_share(stated)
        return len(others) > 1 or any(other.verdict == "supported" or not first for other in others)

    def _splits_a_share(self, pair: set[Numeral]) -> bool:
        """Return whether a pair mixes two shares, as `4 in 5` does `one in five, and four`."""
        shares = [set(d.evidence) for d in self.values.listed() if d.rule is PERCENTAGE]
        return pair not in shares and any(pair & share for share in shares)

    def _by_its_kind(self, claim: Claim) -> Finding | None:
        article = self.article
        if isinstance(claim.era, Decade):
            forms = self.values.about(claim.headline)
            return named("decade", check_decade(claim, claim.era, article, forms))
        if claim.era:
            return named("season", check_season(claim, claim.era, article))
        if claim.score:
            return named("score", check_score(claim, claim.score, article))
        if claim.is_multiple:
            return named("multiple", check_multiple(claim, article))
        if claim.numeral.is_label:
            return named("label", check_label(claim, article))
        forms = self.values.about(claim.headline, partial(is_near, claim.quantity))
        if self.article.cells:
            return check_with_tables(self.worksheet(claim), forms, self._on_an_amount)
        return self._on_an_amount(Agreement(claim, self.article, forms))

    def _on_an_amount(self, agreement: Agreement) -> Finding | None:
        return AmountCheck(agreement, self.ranker).finding(self.threshold)

    def _corrections(self, headline: str) -> dict[int, tuple[str, str]]:
        """Return the right numeral and the corrected headline, by each wrong numeral's offset.

        A sentence's wrong numerals are corrected together or not at all, since it must then pass.
        """
        corrections: dict[int, tuple[str, str]] = {}
        for start, end in statement_spans(headline):
            flagged = [f for f in self._within(headline, start, end) if f.verdict != "supported"]
            right = {f.claim.numeral: correction(f, self.article) for f in flagged}
            mended = with_numerals(headline, {old: new for old, new in right.items() if new})
            if mended == headline:
                continue
            still_in_doubt = {old.text for old, new in right.items() if not new}
            findings = self._within(mended, start, end + len(mended) - len(headline))
            if findings and all(
                f.verdict == "supported"
                or (f.verdict == "doubtful" and f.claim.numeral.text in still_in_doubt)
                for f in findings
            ):
                corrections |= {old.start: (new, mended) for old, new in right.items() if new}
        return corrections

    def _within(self, headline: str, start: int, end: int) -> list[Finding]:
        if headline in self._findings or (start, end) == (0, len(headline)):
            return [f for f in self.findings(headline) if start <= f.claim.numeral.start < end]
        return [
            f
            for c in claims(headline)
            if start <= c.numeral.start < end
            for f in self._findings_on(c)
        ]

    def _result(
        self, finding: Finding, mapped: MappedText, correction: tuple[str, str] | None
    ) -> NumeralCheck:
        numeral = finding.claim.numeral
        check = NumeralCheck(*mapped.span(numeral.start, numeral.end), finding.verdict, 0)
        check = with_finding(check, finding, self.article)
        if not correction:
            return check
        evidence = check.evidence or (
            evidence_of(self.article, finding.right) if finding.right else ()
        )
        return replace(
            check, evidence=evidence, suggestion=correction[0], corrected_headline=correction[1]
        )


def _has_another_reading(claim: Claim) -> bool:
    """Return whether to try a claim's parts. A bare `30s` may be seconds, but `Her 30s` is not."""
    if isinstance(claim.era, Decade):
        return claim.era.kind is None
    return not (claim.era or claim.score)
