"""The audit job."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from calc.errors import InputError
from calc.formulas.formula import depth
from numhg.audits.causes import Case
from numhg.audits.findings import SystemAudit, audit_system, compared, operation_of
from numhg.audits.tables import tables
from numhg.metrics.gold import Gold, read_gold
from numhg.metrics.predictions import read_systems
from numhg.metrics.scoring import score_rows
from numhg.metrics.systems import Systems, options_for_gold, system_of, systems_of
from numhg.metrics.typesetting import Table
from numhg.options import Device, ScoredTask
from numhg.records.fields import ReadOptions
from numhg.records.python_lists import Rows


@dataclass(frozen=True)
class Audit:
    gold: Gold
    cases: list[Case]
    systems: list[SystemAudit]

    def as_dict(self) -> dict[str, Any]:
        systems = [
            {k: v for k, v in asdict(system).items() if k not in ("findings", "per_row")}
            for system in self.systems
        ]
        return {
            "task": self.gold.task,
            "rows": len(self.cases),
            "gold": self.gold.digest(),
            "systems": systems,
        }

    def tables(self) -> list[Table]:
        return list(tables(self.systems))

    def as_html(self) -> str:
        from numhg.audits.page import render

        return render(self.gold, self.cases, self.systems)

    def rows(self) -> Iterable[dict[str, Any]]:
        """One for each system on each gold row."""
        for index, case in enumerate(self.cases):
            for system in self.systems:
                finding = system.findings[index]
                yield {
                    "row": index + 1,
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


def audit(
    predictions: Systems,
    gold: Rows,
    *,
    task: ScoredTask | None = None,
    operations: Rows | None = None,
    formulas: Sequence[Rows] = (),
    metrics: Sequence[str] = ("rouge",),
    device: Device = "auto",
    read: ReadOptions | None = None,
    names: Sequence[str] = (),
) -> Audit:
    """Audit each system's predictions.

    `formulas` has a formula a row for each system that is bare texts, in turn. `metrics` are
    those whose distributions the page shows, for headlines.
    """
    given, answers = systems_of(predictions), system_of(gold, "the gold")
    truth = read_gold(answers.rows, task, operations, options_for_gold(answers, given, read))
    if not any(row.article for row in truth.rows):
        raise InputError(f"{truth.name} has no articles, which an audit needs to find causes")
    cases = [Case(row) for row in truth.rows]
    systems = read_systems(given, truth, read, names, formulas)
    scores = score_rows(systems, truth, metrics, device)
    first, *others = (
        audit_system(*p, cases, truth.task) for p in zip(systems, scores, strict=True)
    )
    return Audit(truth, cases, [first, *(compared(other, first, cases) for other in others)])
