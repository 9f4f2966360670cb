"""One system's accuracy by operation and depth, and a cause for each error."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from calc.equivalence import equivalent
from calc.formula import Call, Formula, depth
from numhg.audits.causes import Case, Cause, parsed
from numhg.metrics.inputs import Predictions
from numhg.metrics.numerals import official_numerals
from numhg.metrics.scoring import RowScores
from numhg.metrics.statistics import Estimate, proportion
from numhg.options import ScoredTask


@dataclass(frozen=True)
class Finding:
    """One system's result on one row."""

    prediction: str
    numbers: list[str]
    formula: str
    operation: str | None
    formula_is_right: bool | None
    cause: Cause | None
    """None when the prediction is right."""

    @property
    def right(self) -> bool:
        return self.cause is None


@dataclass(frozen=True)
class SystemAudit:
    name: str
    accuracy: Estimate
    by_group: dict[str, Estimate]
    by_operation: dict[str, Estimate]
    by_depth: dict[str, Estimate]
    causes: dict[str, int]
    formulas: dict[str, Estimate]
    """The hinoki paper's three figures. Empty when the predictions have no formulas."""
    confusion: dict[str, dict[str, int]]
    """Gold operation, to predicted operation, to rows."""
    findings: list[Finding]
    per_row: RowScores


def operation_of(case: Case) -> str:
    """The gold formula's outermost operation."""
    return _operation(case.formula, case.gold.formula) or "unknown"


def _operation(formula: Formula | None, text: str) -> str | None:
    return formula.operation if isinstance(formula, Call) else "malformed" if text else None


def _group(case: Case) -> str:
    if not case.gold.formula:
        return "unknown"
    return "arithmetic" if case.needs_arithmetic else "copied" if case.gold.is_copy else "restated"


def _finding(case: Case, text: str, written: str, task: ScoredTask) -> Finding:
    numbers = official_numerals(text) if task == "generate" else [text] if text else []
    formula = parsed(written, case.gold.article) if written else None
    same = bool(formula and case.formula and equivalent(formula, case.formula))
    cause = None if numbers == [case.gold.numeral] else case.cause(numbers, formula)
    is_right = same if case.gold.formula else None
    return Finding(text, numbers, written, _operation(formula, written), is_right, cause)


def audit_system(
    system: Predictions, scores: RowScores, cases: list[Case], task: ScoredTask
) -> SystemAudit:
    findings = [
        _finding(*row, task) for row in zip(cases, system.texts, system.formulas, strict=True)
    ]

    def by(key: Callable[[Case], str]) -> dict[str, Estimate]:
        groups = defaultdict(list)
        for case, finding in zip(cases, findings, strict=True):
            groups[key(case)].append(finding.right)
        ordered = sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))
        return {name: _share(rights) for name, rights in ordered}

    formulas: dict[str, Estimate] = {}
    confusion: defaultdict[str, Counter[str]] = defaultdict(Counter)
    judged = [finding for finding in findings if finding.formula_is_right is not None]
    if judged and any(system.formulas):
        formulas["formula accuracy"] = _share([bool(f.formula_is_right) for f in judged])
        formulas["value accuracy"] = _share([f.right for f in judged])
        if given := [f.right for f in judged if f.formula_is_right]:
            formulas["value accuracy given a right formula"] = _share(given)
        for case, finding in zip(cases, findings, strict=True):
            confusion[operation_of(case)][finding.operation or "none"] += 1
    by_operation = by(operation_of)
    by_depth = by(lambda case: str(depth(case.formula)) if case.formula else "unknown")
    distributions = {k: v for k, v in scores.items() if "accuracy" not in k}
    return SystemAudit(
        system.name,
        _share([finding.right for finding in findings]),
        by(_group),
        by_operation,
        {name: by_depth[name] for name in sorted(by_depth, key=lambda name: (len(name), name))},
        dict(Counter(str(f.cause) for f in findings if f.cause).most_common()),
        formulas,
        {name: dict(confusion[name]) for name in by_operation if name in confusion},
        findings,
        distributions | ({"confidence": system.confidences} if system.confidences else {}),
    )


def _share(rights: Sequence[bool]) -> Estimate:
    return proportion(sum(rights), len(rights))
