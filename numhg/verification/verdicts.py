"""What `verify` says of a headline, and of each numeral in it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from calc.article import Article
from numhg.evidence import Evidence, evidence_of
from numhg.verification.arithmetic.wording import working, working_of
from numhg.verification.findings import Finding, Verdict

HeadlineVerdict = Literal["supported", "doubtful", "unsupported", "no-numerals"]


@dataclass(frozen=True)
class NumeralCheck:
    """The verdict on one numeral. `headline[start:end]` is `text`.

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
    """Whether the figure is worked out by `formula`, and is not stated in the article."""
    working: str | None = None
    """The sum in words, such as `44,300 to 31,000 is a fall of 30%`."""
    rule: str | None = None
    """The name of the rule that decided the verdict, or `reader` if the reader overruled it."""


@dataclass(frozen=True)
class Words:
    """Some words of a headline. `headline[start:end]` is `text`."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Verification:
    """The verdict on a headline, and on each of its numerals."""

    verdict: HeadlineVerdict
    numerals: tuple[NumeralCheck, ...]
    warnings: tuple[str, ...] = ()
    support: float | None = None
    """The probability that the whole headline is true, or None if no reader was used."""
    reason: str | None = None
    doubted_words: tuple[Words, ...] = ()
    """The words that make a headline doubtful, where the reader can tell."""

    @property
    def flagged(self) -> bool:
        """Whether the headline is doubtful or unsupported."""
        return self.verdict in ("doubtful", "unsupported")


def worst(verdicts: Iterable[HeadlineVerdict]) -> HeadlineVerdict:
    """Return the worst of some verdicts."""
    order: list[HeadlineVerdict] = ["unsupported", "doubtful", "supported", "no-numerals"]
    return min(verdicts, key=order.index, default="no-numerals")


def with_finding(check: NumeralCheck, finding: Finding, article: Article) -> NumeralCheck:
    """Return a check of the same numeral that reports this finding, with no correction."""
    source, is_derived = finding.source, finding.verdict != "unsupported"
    is_computed = bool(source and is_derived and (finding.calculation or not source.is_given))
    in_words = working_of(source) if source and is_computed and not finding.calculation else None
    return replace(
        check,
        verdict=finding.verdict,
        probability=finding.probability,
        formula=str(source.formula) if source and is_derived else None,
        evidence=evidence_of(article, source) if source else (),
        reason=finding.reason,
        suggestion=None,
        corrected_headline=None,
        computed=is_computed,
        rule=finding.rule or None,
        working=working(finding.calculation) if finding.calculation else in_words,
    )
