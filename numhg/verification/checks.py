"""From a finding to what the user is told of a numeral."""

from dataclasses import replace

from calc.article import Article
from numhg.evidence import evidence_of
from numhg.verification.arithmetic.wording import working
from numhg.verification.findings import Finding
from numhg.verification.verdicts import NumeralCheck


def with_finding(check: NumeralCheck, finding: Finding, article: Article) -> NumeralCheck:
    """Return a check of the same numeral that reports this finding, with no correction."""
    source, is_derived = finding.source, finding.verdict != "unsupported"
    return replace(
        check,
        verdict=finding.verdict,
        probability=finding.probability,
        formula=str(source.formula) if source and is_derived else None,
        evidence=evidence_of(article, source) if source else (),
        reason=finding.reason,
        suggestion=None,
        corrected_headline=None,
        computed=bool(source and is_derived and (finding.calculation or not source.is_given)),
        working=working(finding.calculation) if finding.calculation else None,
    )
