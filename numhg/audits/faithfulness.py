"""One system's verdicts from `verify`, by the operation behind each numeral. It needs no gold."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from numhg.audits.causes import parsed
from numhg.audits.findings import operation_name
from numhg.metrics.faithfulness import CheckedHeadline, Faithfulness
from numhg.metrics.gold import GoldRow
from numhg.metrics.predictions import Predictions
from numhg.metrics.statistics import Estimate, proportion
from numhg.verification.verdicts import NumeralCheck
from numhg.verification.verifier import Verifier

NO_OPERATION = "no formula"


@dataclass(frozen=True)
class FaithfulnessAudit:
    """What `verify` found in one system's headlines."""

    name: str
    headlines: Estimate
    """The share of headlines that pass."""
    by_operation: dict[str, Estimate]
    """The share of numerals that are supported, for `all` and for each operation."""
    errors: dict[str, dict[str, int]]
    """For each operation, how many numerals are `doubtful` and how many `unsupported`."""
    checked: list[CheckedHeadline]
    operations: list[list[str]]
    """The operation of each numeral of each row."""


def audit_faithfulness(system: Predictions, faithfulness: Faithfulness) -> FaithfulnessAudit:
    """Verify a system's headlines, and count the verdicts for each operation."""
    checked = faithfulness.check(system)
    operations = [
        [_operation(check, row, faithfulness.verifier) for check in headline.numerals]
        for headline, row in zip(checked, faithfulness.articles.rows, strict=True)
    ]
    verdicts: defaultdict[str, list[str]] = defaultdict(list)
    for headline, names in zip(checked, operations, strict=True):
        for check, name in zip(headline.numerals, names, strict=True):
            verdicts["all"].append(check.verdict)
            verdicts[name].append(check.verdict)
    groups = sorted(verdicts.items(), key=lambda group: -len(group[1]))
    return FaithfulnessAudit(
        system.name,
        proportion(sum(headline.passes for headline in checked), len(checked)),
        {name: proportion(its.count("supported"), len(its)) for name, its in groups},
        {name: _errors(its) for name, its in groups},
        checked,
        operations,
    )


def _errors(verdicts: Sequence[str]) -> dict[str, int]:
    counts = Counter(verdicts)
    return {verdict: counts[verdict] for verdict in ("doubtful", "unsupported")}


def _operation(check: NumeralCheck, row: GoldRow, verifier: Verifier) -> str:
    """Return the outermost operation of a numeral's formula, or else of its correction's."""
    if not check.formula and check.corrected_headline:
        corrected = verifier.verify(row.article, check.corrected_headline, row.date).numerals
        check = min(corrected, key=lambda other: abs(other.start - check.start), default=check)
    formula = check.formula or ""
    return operation_name(parsed(formula, row.article), formula) or NO_OPERATION
