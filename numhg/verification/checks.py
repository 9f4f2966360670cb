"""From a finding to what the user is told of a numeral."""

from dataclasses import replace

from calc.article import Article
from numhg.evidence import evidence_of
from numhg.verification.arithmetic.wording import working, working_of
from numhg.verification.findings import Finding
from numhg.verification.verdicts import NumeralCheck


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
        working=working(finding.calculation) if finding.calculation else in_words,
    )
