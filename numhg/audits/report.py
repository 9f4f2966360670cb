"""The audit job."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, get_args

from calc.arguments import check_choice
from calc.errors import InputError
from calc.formulas.formula import depth
from numhg.audits.causes import Case
from numhg.audits.faithfulness import FaithfulnessAudit, audit_faithfulness
from numhg.audits.findings import SystemAudit, audit_system, compared, operation_of
from numhg.audits.tables import faithfulness_tables, tables
from numhg.metrics.faithfulness import Faithfulness
from numhg.metrics.gold import Gold
from numhg.metrics.inputs import read_inputs
from numhg.metrics.predictions import Predictions
from numhg.metrics.scoring import score_rows
from numhg.metrics.systems import Systems
from numhg.metrics.typesetting import Table
from numhg.options import Device, ScoredTask
from numhg.records.fields import ReadOptions
from numhg.records.python_lists import Rows

FigureFormat = Literal["pdf", "svg", "png"]


@dataclass(frozen=True)
class Audit:
    """The result of `audit`.

    `systems` is empty without gold, and `faithfulness` without articles.
    """

    gold: Gold | None = None
    cases: list[Case] = field(default_factory=list)
    systems: list[SystemAudit] = field(default_factory=list)
    faithfulness: list[FaithfulnessAudit] = field(default_factory=list)

    def as_dict(self) -> dict[str, Any]:
        """Return every figure, without the rows."""
        result: dict[str, Any] = {
            "task": self.gold.task if self.gold else "generate",
            "rows": self._row_count,
        }
        if self.gold:
            systems = [_without(system, "findings", "per_row") for system in self.systems]
            result |= {"gold": self.gold.digest(), "systems": systems}
        if self.faithfulness:
            result["faithfulness"] = [
                _without(system, "checked", "operations") for system in self.faithfulness
            ]
        return result

    def tables(self) -> list[Table]:
        """Return the tables that the command prints."""
        against_gold = tables(self.systems) if self.systems else ()
        return [*against_gold, *faithfulness_tables(self.faithfulness)]

    def as_html(self) -> str:
        """Return one page that needs no network."""
        from numhg.audits.page import render

        if not self.gold:
            raise InputError("the page compares predictions with gold: give --gold")
        return render(self.gold, self.cases, self.systems)

    def as_figure(self, format: FigureFormat) -> bytes:
        """Draw accuracy by operation or, with no gold, the share of supported numerals."""
        from numhg.audits.figure import draw

        check_choice("format", format, get_args(FigureFormat))
        if not self.gold:
            shares = {system.name: system.by_operation for system in self.faithfulness}
            return draw(shares, "Supported numerals", format)
        accuracies = {s.name: {"all": s.accuracy} | s.by_operation for s in self.systems}
        measure = "Accuracy" if self.gold.task == "blank" else "Numeral accuracy"
        return draw(accuracies, measure, format)

    def rows(self) -> Iterable[dict[str, Any]]:
        """Yield one row for each system on each row of the input."""
        for index in range(self._row_count):
            for at in range(len(self.systems or self.faithfulness)):
                row: dict[str, Any] = {"row": index + 1}
                if self.systems:
                    row |= _against_gold(self.systems[at], self.cases[index], index)
                if self.faithfulness:
                    row |= _against_article(self.faithfulness[at], index)
                yield row

    @property
    def _row_count(self) -> int:
        return len(self.cases or self.faithfulness[0].checked)


def _without(system: SystemAudit | FaithfulnessAudit, *names: str) -> dict[str, Any]:
    emptied: dict[str, Any] = dict.fromkeys(names)
    return {k: v for k, v in asdict(replace(system, **emptied)).items() if k not in names}


def _against_gold(system: SystemAudit, case: Case, index: int) -> dict[str, Any]:
    finding = system.findings[index]
    return {
        "system": system.name,
        "operation": operation_of(case),
        "depth": depth(case.formula) if case.formula else None,
        "masked headline": case.gold.masked_headline,
        "gold": case.gold.text,
        "gold formula": case.gold.formula,
        "prediction": finding.prediction,
        "predicted formula": finding.formula,
        "right": finding.right,
        "cause": finding.cause,
    }


def _against_article(system: FaithfulnessAudit, index: int) -> dict[str, Any]:
    headline = system.checked[index]
    result, pairs = (
        headline.verification,
        zip(headline.numerals, system.operations[index], strict=True),
    )
    return {
        "system": system.name,
        "prediction": headline.text,
        "verdict": result.verdict if result else "empty",
        "reason": result.reason if result and result.flagged else None,
        "flagged numerals": "; ".join(
            f"{check.text} ({operation})"
            for check, operation in pairs
            if check.verdict != "supported"
        ),
    }


def audit(
    predictions: Systems,
    gold: Rows | None = None,
    *,
    articles: Rows | None = None,
    task: ScoredTask | None = None,
    operations: Rows | None = None,
    formulas: Sequence[Rows] = (),
    metrics: Sequence[str] = ("rouge",),
    device: Device = "auto",
    read: ReadOptions | None = None,
    names: Sequence[str] = (),
) -> Audit:
    """Audit each system's predictions against `gold`, against their `articles`, or both.

    `formulas` has a formula a row for each system that is bare texts, in turn. `metrics` are
    those whose distributions the page shows, for headlines.
    """
    inputs = read_inputs(
        predictions,
        gold,
        articles,
        task=task,
        operations=operations,
        read=read,
        names=names,
        formulas=formulas,
    )
    report = _audit_gold(inputs.gold, inputs.systems, metrics, device) if inputs.gold else Audit()
    if not inputs.articles:
        return report
    faithfulness = Faithfulness(inputs.articles, device)
    audits = [audit_faithfulness(system, faithfulness) for system in inputs.systems]
    return replace(report, faithfulness=audits)


def _audit_gold(
    gold: Gold, systems: Sequence[Predictions], metrics: Sequence[str], device: Device
) -> Audit:
    if not any(row.article for row in gold.rows):
        raise InputError(f"{gold.name} has no articles, which an audit needs to find causes")
    cases = [Case(row) for row in gold.rows]
    scores = score_rows(systems, gold, metrics, device)
    first, *others = (audit_system(*p, cases, gold.task) for p in zip(systems, scores, strict=True))
    return Audit(gold, cases, [first, *(compared(other, first, cases) for other in others)])
