"""Tables on a terminal, in 80 columns."""

from collections.abc import Iterator

from rich import box, table
from rich.text import Text

from numhg.cli.messages import COLUMNS, emit_rich, printable
from numhg.metrics.typesetting import Table, as_text

_WIDEST_NAME = 24


def show(given: Table) -> None:
    """Print a table. Columns that do not fit go into a further table, which repeats the first."""
    header, *rows = (
        [printable(as_text(cell)) for cell in row] for row in (given.header, *given.rows)
    )
    widths = [
        max(min(len(title), _WIDEST_NAME), *map(len, cells), 0)
        for title, *cells in zip(header, *rows, strict=True)
    ]
    for columns in _fitting(widths):
        drawn = table.Table(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
        )
        for at in columns:
            drawn.add_column(
                Text(header[at]),
                justify="right" if at else "left",
                overflow="fold",
                width=widths[at],
            )
        for row in rows:
            drawn.add_row(*(Text(row[at]) for at in columns))
        emit_rich(drawn, "")


def _fitting(widths: list[int]) -> Iterator[list[int]]:
    columns = [0]
    for at in range(1, len(widths)):
        if len(columns) > 1 and sum(widths[c] + 2 for c in columns) + widths[at] > COLUMNS:
            yield columns
            columns = [0]
        columns.append(at)
    yield columns
