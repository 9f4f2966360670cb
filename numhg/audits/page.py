"""An audit as one self-contained HTML page."""

import itertools
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from calc.quantities.scanning import find_numerals
from calc.quantities.units import EXPLICIT_UNITS
from calc.rewriting import Span
from numhg.audits.causes import Case, parsed
from numhg.audits.findings import GROUPINGS, RowAudit, SystemAudit, groups_of
from numhg.audits.operands import Located, locate, locate_malformed
from numhg.audits.tables import confusion
from numhg.metrics.gold import Gold
from numhg.metrics.numerals import value_of
from numhg.metrics.tables import LABELS

_BINS = 10
_ERROR_SIZES = {"exact": 0, "≤1%": 0.01, "≤10%": 0.1, "≤50%": 0.5, "≤100%": 1, "more": np.inf}


def render(gold: Gold, cases: Sequence[Case], systems: Sequence[SystemAudit]) -> str:
    """Return the page's HTML."""
    templates = Environment(
        loader=PackageLoader("numhg.audits", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    rows = [_row(case, [s.findings[at] for s in systems], gold) for at, case in enumerate(cases)]
    causes = list(dict.fromkeys(cause for system in systems for cause in system.causes))
    folder = files("numhg.audits")
    return templates.get_template("page.html").render(
        gold=gold,
        gold_name=Path(gold.name).name,
        systems=systems,
        rows=rows,
        groupings=GROUPINGS,
        causes=causes,
        histograms=list(_histograms(cases, systems)),
        confusions=[confusion(system) for system in systems if system.confusion],
        **{kind: Markup((folder / f"page.{kind}").read_text("utf-8")) for kind in ("css", "js")},
    )


def _row(case: Case, findings: Sequence[RowAudit], gold: Gold) -> dict[str, Any]:
    row, is_blank = case.gold, gold.task == "blank"

    def located(finding: RowAudit) -> list[Located]:
        formula = parsed(finding.formula, row.article)
        headline = row.masked_headline if is_blank else finding.prediction
        return [locate(case, number, formula, headline) for number in finding.numbers]

    headline = row.masked_headline if is_blank else row.text
    truth = [locate(case, row.numeral, case.formula, headline)] if row.numeral else []
    if case.formula_fault and (salvaged := locate_malformed(case, headline)).spans:
        truth = [salvaged]
    marks = [truth, *([] if finding.right else located(finding) for finding in findings)]
    spans = [[span for part in parts for span in part.spans] for parts in marks]
    answers = dict.fromkeys([row.text, *(finding.prediction for finding in findings)])
    return {
        "gold": row,
        "fault": case.formula_fault,
        "filled": [row.masked_headline.replace("____", text) for text in answers if is_blank],
        "groups": groups_of(case),
        "findings": findings,
        "disagree": len(set(map(_figures_in, findings))) > 1,
        "article": list(_pieces(row.article, spans)),
        "found": [[row.article[start:end] for start, end in of_system] for of_system in spans],
        "missing": [[text for part in parts for text in part.missing] for parts in marks],
    }


def _figures_in(finding: RowAudit) -> tuple[object, ...]:
    """Return a prediction's numbers in a fixed order, with their scales and signs."""
    marks = (
        (numeral.digits, numeral.scale, numeral.unit if numeral.unit in EXPLICIT_UNITS else "")
        for numeral in find_numerals(finding.prediction)
        if numeral.digits and (numeral.scale != 1 or numeral.unit in EXPLICIT_UNITS)
    )
    return *sorted(finding.numbers), *sorted(marks)


def _pieces(text: str, spans: Sequence[Sequence[Span]]) -> Iterator[tuple[str, str]]:
    """Split the article at the evidence, and mark each piece as the gold's or a system's."""
    edges = sorted(
        {0, len(text), *(edge for of_system in spans for span in of_system for edge in span)}
    )
    for start, end in itertools.pairwise(edges):
        is_gold, *chosen = (any(a <= start < b for a, b in of_system) for of_system in spans)
        classes = {"gold": is_gold, "chosen": any(chosen)}
        yield text[start:end], " ".join(name for name, applies in classes.items() if applies)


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


def _error_size(case: Case, finding: RowAudit) -> str:
    values = [value for value in map(value_of, finding.numbers) if value is not None]
    if not values or (wanted := value_of(case.gold.numeral)) is None:
        return "none"
    error = min(abs(value - wanted) for value in values) / (abs(wanted) or 1)
    return next(label for label, most in _ERROR_SIZES.items() if error <= most)
