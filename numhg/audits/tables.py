"""An audit as tables."""

from collections.abc import Iterator, Sequence

from numhg.audits.findings import GROUPINGS, SystemAudit
from numhg.metrics.typesetting import Cell, Table


def tables(systems: Sequence[SystemAudit]) -> Iterator[Table]:
    first, *others = systems
    labels = [system.label for system in systems]
    gaps = [f"{first.label} less {other.label}" for other in others]
    for name, title in GROUPINGS.items():
        columns = [system.accuracy_by(name) for system in systems]
        columns += [{**other.differences[name]} for other in others]
        rows: list[list[Cell]] = [
            [key, str(first.rows), *(column[key] for column in columns)]
            for key, first in columns[0].items()
        ]
        caption = f"Accuracy by {title.lower()}, with 95% intervals"
        yield Table(caption, [title, "Rows", *labels, *gaps], rows)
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


def confusion(system: SystemAudit) -> Table:
    matrix = system.confusion
    predicted = list(dict.fromkeys([*matrix, *(name for row in matrix.values() for name in row)]))
    rows = [[gold, *(str(row.get(name, "")) for name in predicted)] for gold, row in matrix.items()]
    title = f"{system.label}: gold operation down, predicted across"
    return Table(title, [f"Gold, against {system.label}", *predicted], rows)
