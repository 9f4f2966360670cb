"""An audit as one self-contained HTML page."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from numhg.audits.causes import Case, parsed
from numhg.audits.findings import Finding, SystemAudit, operation_of
from numhg.metrics.inputs import Gold
from numhg.metrics.numerals import value_of
from numhg.metrics.tables import LABELS

_BINS = 10
_ERROR_SIZES = {"exact": 0, "≤1%": 0.01, "≤10%": 0.1, "≤50%": 0.5, "≤100%": 1, "more": np.inf}


def render(gold: Gold, cases: Sequence[Case], systems: Sequence[SystemAudit]) -> str:
    templates = Environment(
        loader=PackageLoader("numhg.audits", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    rows = [
        {
            "case": case,
            "operation": operation_of(case),
            "findings": (findings := [system.findings[index] for system in systems]),
            "article": list(_highlighted(case, findings)),
        }
        for index, case in enumerate(cases)
    ]
    causes = list(dict.fromkeys(cause for system in systems for cause in system.causes))
    most = max((count for system in systems for count in system.causes.values()), default=1)
    charts = list(_histograms(cases, systems))
    return templates.get_template("page.html").render(
        gold=gold, systems=systems, rows=rows, causes=causes, most=most, histograms=charts
    )


def _highlighted(case: Case, findings: Sequence[Finding]) -> Iterator[tuple[str, str]]:
    """The article in pieces, each with what it is evidence for: `gold`, `chosen` or nothing."""
    text = case.gold.article
    marks = [""] * len(text)
    wrong = [
        (n, parsed(f.formula, text), "chosen") for f in findings if not f.right for n in f.numbers
    ]
    for number, formula, mark in (*wrong, (case.gold.numeral, case.formula, "gold")):
        source = case.source(number, formula)
        for numeral in source.evidence if source else ():
            marks[numeral.start : numeral.end] = [mark] * (numeral.end - numeral.start)
    for mark, run in itertools.groupby(zip(marks, text, strict=True), key=lambda pair: pair[0]):
        yield "".join(character for _, character in run), mark


def _histograms(cases: Sequence[Case], systems: Sequence[SystemAudit]) -> Iterator[dict[str, Any]]:
    for name in dict.fromkeys(name for system in systems for name in system.per_row):
        columns = [[v for v in s.per_row.get(name, ()) if v is not None] for s in systems]
        counts = [
            np.histogram(np.clip(column, 0, 1), _BINS, (0, 1))[0].tolist() for column in columns
        ]
        labels = [f"{100 * index // _BINS}+" for index in range(_BINS)]
        yield {"title": LABELS.get(name, name.capitalize()), "labels": labels, "counts": counts}
    sizes = [list(map(_error_size, cases, system.findings)) for system in systems]
    labels = [*_ERROR_SIZES, "none"]
    counts = [[column.count(label) for label in labels] for column in sizes]
    yield {"title": "Distance from the gold number", "labels": labels, "counts": counts}


def _error_size(case: Case, finding: Finding) -> str:
    value, wanted = value_of("".join(finding.numbers[:1])), value_of(case.gold.numeral)
    if value is None or wanted is None:
        return "none"
    error = abs(value - wanted) / (abs(wanted) or 1)
    return next(label for label, most in _ERROR_SIZES.items() if error <= most)
