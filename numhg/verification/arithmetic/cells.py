"""Checking an amount against an article that has tables.

A cell is judged by its labels, and a figure in prose by the ranker. Either may give the amount.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import get_args

from calc.article import Article
from calc.derivations.derivation import Derivation
from calc.derivations.values import Forms
from calc.text.dates import MONTH
from numhg.verification.arithmetic.rank_words import (
    counts_from_the_bottom,
    holds_a_rank,
    states_a_rank,
)
from numhg.verification.arithmetic.worksheet import Worksheet
from numhg.verification.findings import Finding, Verdict, named, supported
from numhg.verification.rules.agreement import Agreement

_A_QUARTER = re.compile(r"(?i)[- ](?:fiscal )?quarter\b")
_PART_OF_A_YEAR = re.compile(rf"\b(?:{MONTH}|(?i:quarter|qtr|months|weeks))")


def check_with_tables(
    worksheet: Worksheet, forms: Forms, as_prose: Callable[[Agreement], Finding | None]
) -> Finding | None:
    """Return the best finding, with the others as its alternatives. `as_prose` checks prose."""
    claim, article = worksheet.claim, worksheet.article
    # Sums of neighbouring cells mean nothing. The worksheet finds those that a claim calls for.
    forms = [pair for pair in forms if pair[0].is_given or _is_in_prose(pair[0], article)]
    prose = [pair for pair in forms if _is_in_prose(pair[0], article)]
    agreement = Agreement(claim, article, forms)
    labels = [d for d in agreement.stated if article.is_in_a_label(d.origin)]
    cells = [d for d in agreement.given if article.cell_of(d.origin)]
    if claim.numeral.is_rank:
        cells = [cell for cell in cells if holds_a_rank(article.cell_of(cell.origin))]
    is_in_prose = any(_is_in_prose(source, article) for source in agreement.given)
    if states_a_rank(claim) and not labels and (rank := _on_a_rank(worksheet, cells)):
        return _best_of([rank, as_prose(Agreement(claim, article, prose)) if is_in_prose else None])
    if claim.numeral.is_rank and not labels:
        if _A_QUARTER.match(claim.after) and not is_in_prose:
            # `Three months ended June 30` does not tell which quarter of the firm's year that is,
            # so the ordinal goes unchecked. A table of whole years supports no quarter.
            claim = replace(claim, is_tentative=bool(_PART_OF_A_YEAR.search(article.text)))
        return as_prose(Agreement(claim, article, prose))
    if claim.is_tentative or not (labels or cells):
        return as_prose(agreement)
    findings = [named("table: cell", worksheet.stated.on_a_cell(cells))] if cells else []
    if labels and not (cells and claim.quantity.unit):
        in_a_label = named("table: label", supported(claim, labels[0]))
        findings.insert(0 if labels[0].is_year else len(findings), in_a_label)
    if cells and is_in_prose:
        findings += filter(None, [as_prose(Agreement(claim, article, prose))])
    return _best_of(findings)


def _best_of(candidates: Sequence[Finding | None]) -> Finding:
    """Return the first finding with the best verdict, and the others as its alternatives."""
    findings = list(filter(None, candidates))
    best = min(findings, key=lambda finding: get_args(Verdict).index(finding.verdict))
    return replace(best, alternatives=tuple(other for other in findings if other is not best))


def _on_a_rank(worksheet: Worksheet, cells: Sequence[Derivation]) -> Finding | None:
    """Judge a rank by sorting a column, or by the `cells` that state its figure."""
    counted = named("table: rank", worksheet.rank)
    if not cells or counts_from_the_bottom(worksheet.claim):
        return counted
    return _best_of([counted, named("table: cell", worksheet.stated.on_a_cell(cells))])


def _is_in_prose(value: Derivation, article: Article) -> bool:
    return not any(n.end and article.sentence_of(n) in article.cells for n in value.evidence)
