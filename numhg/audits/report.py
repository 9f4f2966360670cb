"""The audit job."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from calc.errors import InputError
from calc.formula import depth
from numhg.audits.causes import Case
from numhg.audits.findings import SystemAudit, audit_system, compared, operation_of
from numhg.audits.tables import tables
from numhg.metrics.gold import Gold, read_gold
from numhg.metrics.predictions import options_for_gold, read_systems
from numhg.metrics.scoring import score_rows
from numhg.metrics.typesetting import Table
from numhg.options import Device, ScoredTask
from numhg.records.fields import ReadOptions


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
    predictions: str | Path | Sequence[str | Path],
    gold: str | Path,
    *,
    task: ScoredTask | None = None,
    operations: str | Path | None = None,
    formulas: Sequence[str | Path] = (),
    metrics: Sequence[str] = ("rouge",),
    device: Device = "auto",
    read: ReadOptions | None = None,
    names: Sequence[str] = (),
) -> Audit:
    """Audit each file of predictions.

    `formulas` are files with one formula a line, for the `.txt` predictions in turn. `metrics`
    are those whose distributions the page shows, for headlines.
    """
    truth = read_gold(gold, task, operations, options_for_gold(gold, predictions, read))
    if not any(row.article for row in truth.rows):
        raise InputError(f"{truth.name} has no articles, which an audit needs to find causes")
    cases = [Case(row) for row in truth.rows]
    systems = read_systems(predictions, truth, read, names, formulas)
    scores = score_rows(systems, truth, metrics, device)
    first, *others = (
        audit_system(*p, cases, truth.task) for p in zip(systems, scores, strict=True)
    )
    return Audit(truth, cases, [first, *(compared(other, first, cases) for other in others)])
