"""The cells of a table that has no grid lines, from where its words stand."""

from collections.abc import Sequence
from itertools import groupby

from numhg.records.formats.pdf.layout import ColumnEdges, Line


def unruled_cells(lines: Sequence[Line], columns: list[ColumnEdges]) -> list[list[str]]:
    """Return the HTML of each cell. A label that wraps takes several lines, but is one row."""
    if any(line.segments[0].box.right < columns[0][0] for line in lines):
        columns = [(0, columns[0][0] - 1), *columns]  # No line with figures has a label.
    rows: list[list[str]] = []
    for at, line in enumerate(lines):
        row = _row(line, columns)
        is_a_header = len(rows) == 1 and _is_a_wrapped_header(rows[0], row)
        if at and (is_a_header or lines[at - 1].overlaps(line) or _is_the_same_row(rows[-1], row)):
            rows[-1] = [" ".join(filter(None, pair)) for pair in zip(rows[-1], row, strict=True)]
        else:
            rows.append(row)
    return _with_spread_header(rows) if rows[1:] else rows


def _with_spread_header(rows: list[list[str]]) -> list[list[str]]:
    """Spread each header of the top row over its columns, if the row below repeats its headers.

    Such a header is centred, and need not reach all of its columns.
    """
    (corner, *top), (_, *below) = rows[:2]
    groups = [header for header, _ in groupby(filter(None, top))]
    is_repeated = len(set(below)) < len(below) and all(below)
    if groups and is_repeated and len(top) % len(groups) == 0:
        top = [header for header in groups for _ in range(len(top) // len(groups))]
    return [[corner, *top], *rows[1:]]


def _row(line: Line, columns: Sequence[ColumnEdges]) -> list[str]:
    """Put each segment in every column that it overlaps, or else in the nearest."""
    row = [""] * len(columns)
    for segment in line.segments:
        left, _, right, _ = segment.box
        overlaps = [min(right, end) - max(left, start) for start, end in columns]
        under = [at for at, overlap in enumerate(overlaps) if overlap > 0]
        if 0 in under:
            under = [0]  # A long label may run on under the next column.
        for at in under or [overlaps.index(max(overlaps))]:
            row[at] = f"{row[at]} {segment.html}".strip()
    return row


def _is_a_wrapped_header(above: list[str], below: list[str]) -> bool:
    """Return whether one line heads every column, and the other continues only some headers."""
    part, whole = sorted((above, below), key=lambda row: sum(map(bool, row[1:])))
    rest = list(filter(None, part))
    is_whole = all(whole[1:]) and len(set(whole[1:])) == len(whole) - 1
    return is_whole and not (part[0] or all(part[1:])) and len(set(rest)) == len(rest)


def _is_the_same_row(above: list[str], below: list[str]) -> bool:
    """Return whether a line holds the rest of a label or of a header that wraps."""
    if not any(above[1:]):
        return not below[0] or below[0][0].islower()
    rest = [cell for cell in below if cell]
    return all(cell[0].islower() or not any(map(str.isalnum, cell)) for cell in rest)
