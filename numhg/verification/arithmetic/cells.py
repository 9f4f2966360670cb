"""Checking an amount against an article that has tables.

A cell is judged by its labels, and a figure in prose by the ranker. Either may give the amount.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from calc.article import Article
from calc.derivations.derivation import Derivation
from calc.derivations.values import Forms
from numhg.verification.arithmetic.worksheet import Worksheet
from numhg.verification.findings import Finding, named, supported
from numhg.verification.rules.agreement import Agreement

_A_QUARTER = re.compile(r"(?i)[- ](?:fiscal )?quarter\b")
_OF_A_RANK = re.compile(r"(?i)\b(?:rank|position|place|pos)")


def check_with_tables(
    worksheet: Worksheet, forms: Forms, as_prose: Callable[[Agreement], Finding | None]
) -> Finding | None:
    """Return the best finding, with the others as its alternatives. `as_prose` checks prose."""
    claim, article = worksheet.claim, worksheet.article
    # Sums of neighbouring cells mean nothing. The worksheet finds those that a claim calls for.
    forms = [pair for pair in forms if pair[0].is_given or _is_in_prose(pair[0], article)]
    agreement = Agreement(claim, article, forms)
    labels = [d for d in agreement.stated if article.is_in_a_label(d.origin)]
    cells = [d for d in agreement.given if article.cell_of(d.origin)]
    if claim.numeral.is_rank:
        cells = [d for d in cells if _OF_A_RANK.search(article.before(d.origin, 60))]
        if not (cells or labels) and (rank := worksheet.stated.on_a_rank()):
            return named("table: rank", rank)
        if not (cells or agreement.given) and _A_QUARTER.match(claim.after):
            # `Three months ended June 30` does not tell which quarter of the firm's year that is.
            return as_prose(Agreement(replace(claim, is_tentative=True), article, forms))
    if claim.is_tentative or not (labels or cells):
        return as_prose(agreement)
    findings = [named("table: cell", worksheet.stated.on_a_cell(cells))] if cells else []
    if labels and not (cells and claim.quantity.unit):
        in_a_label = named("table: label", supported(claim, labels[0]))
        findings.insert(0 if labels[0].is_year else len(findings), in_a_label)
    if cells and any(_is_in_prose(source, article) for source in agreement.given):
        prose = [pair for pair in forms if _is_in_prose(pair[0], article)]
        findings += filter(None, [as_prose(Agreement(claim, article, prose))])
    best = next((finding for finding in findings if finding.verdict == "supported"), findings[0])
    return replace(best, alternatives=tuple(other for other in findings if other is not best))


def _is_in_prose(value: Derivation, article: Article) -> bool:
    return not any(n.end and article.sentence_of(n) in article.cells for n in value.evidence)
