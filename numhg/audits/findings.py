"""One system's accuracy by operation and depth, and a cause for each error."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from calc.formulas.equivalence import equivalent
from calc.formulas.formula import Call, Formula, depth
from numhg.audits.causes import Case, Cause, parsed
from numhg.metrics.numerals import official_numerals
from numhg.metrics.predictions import Predictions
from numhg.metrics.scoring import RowScores
from numhg.metrics.statistics import Difference, Estimate, difference_of_shares, proportion
from numhg.options import ScoredTask

GROUPINGS = {"kind": "Kind", "operation": "Operation", "depth": "Depth"}


@dataclass(frozen=True)
class RowAudit:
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
        """Whether the prediction is right."""
        return self.cause is None


@dataclass(frozen=True)
class SystemAudit:
    """One system's accuracy, broken down, and the causes of its errors."""

    name: str
    """The name that was given, or else its file's stem."""
    accuracy: Estimate
    by_group: dict[str, Estimate]
    by_operation: dict[str, Estimate]
    by_depth: dict[str, Estimate]
    causes: dict[str, int]
    formulas: dict[str, Estimate]
    """The hinoki paper's three figures. Empty when the predictions have no formulas."""
    confusion: dict[str, dict[str, int]]
    """The number of rows for each gold operation and each predicted operation."""
    findings: list[RowAudit]
    per_row: RowScores
    verification: dict[str, Estimate]
    """The shares that `verify` flagged. Empty unless the predictions are its output."""
    differences: dict[str, dict[str, Difference]] = field(default_factory=dict)
    """The first system's accuracy minus this one's, for each group of each of `GROUPINGS`."""

    def accuracy_by(self, grouping: str) -> dict[str, Estimate]:
        """Return the accuracy of each group of one of `GROUPINGS`."""
        kinds = {"all": self.accuracy} | self.by_group
        return {"kind": kinds, "operation": self.by_operation, "depth": self.by_depth}[grouping]


def operation_of(case: Case) -> str:
    """Return the gold formula's outermost operation."""
    return operation_name(case.formula, case.gold.formula) or "unknown"


def operation_name(formula: Formula | None, text: str) -> str | None:
    """Return the outermost operation of `text`, which was parsed as `formula` if it could be."""
    return formula.operation if isinstance(formula, Call) else "malformed" if text else None


def groups_of(case: Case) -> dict[str, str]:
    """Return a row's group in each of `GROUPINGS`."""
    steps = str(depth(case.formula)) if case.formula else "unknown"
    return {"kind": _kind(case), "operation": operation_of(case), "depth": steps}


def _kind(case: Case) -> str:
    if not case.gold.formula:
        return "unknown"
    return "arithmetic" if case.needs_arithmetic else "copied" if case.gold.is_copy else "restated"


def _finding(case: Case, text: str, written: str, task: ScoredTask) -> RowAudit:
    numbers = official_numerals(text) if task == "generate" else [text] if text else []
    formula = parsed(written, case.gold.article) if written else None
    same = bool(formula and case.formula and equivalent(formula, case.formula))
    headline = text if task == "generate" else ""
    cause = None if numbers == [case.gold.numeral] else case.cause(numbers, formula, headline)
    is_right = same if case.gold.formula else None
    return RowAudit(text, numbers, written, operation_name(formula, written), is_right, cause)


def audit_system(
    system: Predictions, scores: RowScores, cases: list[Case], task: ScoredTask
) -> SystemAudit:
    """Audit one system's predictions against the gold."""
    findings = [
        _finding(*row, task) for row in zip(cases, system.texts, system.formulas, strict=True)
    ]

    def by(grouping: str) -> dict[str, Estimate]:
        groups = defaultdict(list)
        for case, finding in zip(cases, findings, strict=True):
            groups[groups_of(case)[grouping]].append(finding.right)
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
    by_operation = by("operation")
    by_depth = by("depth")
    distributions = {k: v for k, v in scores.items() if "accuracy" not in k}
    return SystemAudit(
        system.name,
        _share([finding.right for finding in findings]),
        by("kind"),
        by_operation,
        {name: by_depth[name] for name in sorted(by_depth, key=lambda name: (len(name), name))},
        dict(Counter(str(f.cause) for f in findings if f.cause).most_common()),
        formulas,
        {name: dict(confusion[name]) for name in by_operation if name in confusion},
        findings,
        distributions | ({"confidence": system.confidences} if system.confidences else {}),
        _verification(system.verdicts),
    )


def compared(system: SystemAudit, first: SystemAudit, cases: list[Case]) -> SystemAudit:
    """Add the first system's paired differences from this one."""
    rows = list(zip(map(groups_of, cases), first.findings, system.findings, strict=True))

    def gap(grouping: str, name: str) -> Difference:
        pairs = [(a.right, b.right) for groups, a, b in rows if name in ("all", groups[grouping])]
        return difference_of_shares(*zip(*pairs, strict=True))

    gaps = {by: {name: gap(by, name) for name in system.accuracy_by(by)} for by in GROUPINGS}
    return replace(system, differences=gaps)


def _verification(verdicts: list[list[str]]) -> dict[str, Estimate]:
    if not (numerals := [verdict for row in verdicts for verdict in row]):
        return {}
    return {
        "unsupported numerals": _share([verdict == "unsupported" for verdict in numerals]),
        "doubtful numerals": _share([verdict == "doubtful" for verdict in numerals]),
        "flagged headlines": _share([bool(set(row) - {"supported"}) for row in verdicts]),
    }


def _share(rights: Sequence[bool]) -> Estimate:
    return proportion(sum(rights), len(rights))
