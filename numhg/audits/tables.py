"""An audit as tables."""

from collections.abc import Iterator, Sequence

from numhg.audits.faithfulness import FaithfulnessAudit
from numhg.audits.findings import GROUPINGS, SystemAudit
from numhg.metrics.typesetting import Cell, Table, with_p_value


def tables(systems: Sequence[SystemAudit]) -> Iterator[Table]:
    """Yield the systems' accuracies against the gold, their differences and their errors."""
    first, *others = systems
    labels = [system.name for system in systems]
    gaps = [title for other in others for title in (f"{first.name} minus {other.name}", "p")]
    for grouping, title in GROUPINGS.items():
        rows: list[list[Cell]] = [
            [
                group,
                str(accuracy.rows),
                *(system.accuracy_by(grouping)[group] for system in systems),
                *(cell for s in others for cell in with_p_value(s.differences[grouping][group])),
            ]
            for group, accuracy in first.accuracy_by(grouping).items()
        ]
        caption = f"Accuracy by {title.lower()}, with 95% intervals"
        yield Table(caption, [title, "Rows", *labels, *gaps], rows, best_in="row")
    causes = dict.fromkeys(cause for system in systems for cause in system.causes)
    rows = [[cause, *(str(s.causes.get(cause, 0)) for s in systems)] for cause in causes]
    yield Table("Errors by cause", ["Cause of error", *labels], rows)
    for title, columns in (
        ("Formulas", [system.formulas for system in systems]),
        ("Verification", [system.verification for system in systems]),
    ):
        if figures := dict.fromkeys(figure for column in columns for figure in column):
            rows = [[figure, *(column.get(figure, "") for column in columns)] for figure in figures]
            yield Table(f"{title}, with 95% intervals", [title, *labels], rows)
    yield from (confusion(system) for system in systems if system.confusion)


def faithfulness_tables(systems: Sequence[FaithfulnessAudit]) -> Iterator[Table]:
    """Yield the share of each system's headlines that pass, and its numerals by operation."""
    if systems:
        rows: list[list[Cell]] = [[system.name, system.headlines] for system in systems]
        caption = "Headlines that pass verify, with 95% intervals"
        yield Table(caption, ["System", "Faithful headlines"], rows, best_in="column")
    for system in systems:
        header = [f"Operation in {system.name}", "Numerals", "Doubtful", "Unsupported"]
        rows = [
            [operation, str(share.rows), *map(str, system.errors[operation].values()), share]
            for operation, share in system.by_operation.items()
        ]
        caption = f"{system.name}: numerals by operation, with 95% intervals"
        yield Table(caption, [*header, "Faithful numerals"], rows)


def confusion(system: SystemAudit) -> Table:
    """Return a system's confusion matrix of operations."""
    matrix = system.confusion
    predicted = list(dict.fromkeys([*matrix, *(name for row in matrix.values() for name in row)]))
    rows = [[gold, *(str(row.get(name, "")) for name in predicted)] for gold, row in matrix.items()]
    title = f"{system.name}: gold operation down, predicted across"
    return Table(title, [f"Gold, against {system.name}", *predicted], rows)
