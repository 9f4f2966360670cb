"""Finding the tables among a column's lines, by the gaps that run down through them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from numhg.records.formats.pdf.flow import Table
from numhg.records.formats.pdf.layout import ColumnEdges, Line
from numhg.records.formats.pdf.ruled_cells import RulingLines
from numhg.records.formats.pdf.unruled_cells import unruled_cells

_MAX_WORDS = 3  # In a cell that holds a figure.
_MAX_HEADERS = 5  # Lines.
_WIDEST_STEP = 4.0  # From one row to the next, in font sizes.


def with_tables(lines: Sequence[Line], rules: RulingLines) -> Iterator[Line | Table]:
    """Yield the lines, with a table in the place of each run of rows and their headers."""
    done = at = 0
    while at < len(lines):
        end, columns = _body(lines, done, at)
        first = _first_header(lines, done, at, columns) if len(columns) > 1 else end
        if end - first > 1:
            yield from lines[done:first]
            rows = lines[first:end]
            left = min(line.box.left for line in rows)
            middles = [(max(left, start) + stop) / 2 for start, stop in columns]
            yield Table(rules.cells(rows, middles) or unruled_cells(rows, columns))
            done = end
        at = max(done, at + 1)
    yield from lines[done:]


def _has_figures(line: Line) -> bool:
    """Return whether a line looks like a row of data. Justified prose has wide gaps too."""
    rest = line.segments[1:]
    figures = (cell for cell in rest if len(cell.words) <= _MAX_WORDS)
    is_prose = sum(cell.text[0].islower() and len(cell.text) > 3 for cell in rest) > 1
    return not is_prose and any(re.search(r"\d", cell.text) for cell in figures)


def _body(lines: Sequence[Line], earliest: int, first: int) -> tuple[int, list[ColumnEdges]]:
    """Return where the rows that start at `first` end, and their columns.

    No line before `earliest` is their header.
    """
    if not _has_figures(lines[first]) or _heads_later_rows(lines[first : first + _MAX_HEADERS]):
        return first, []
    end, columns = first + 1, _joined([], lines[first])
    header = max(map(_spans, lines[max(earliest, first - 2) : first]), key=len, default=[])
    if header[1:] and len(header) + (header[0][0] > columns[0][1]) > len(columns):
        # The first row has empty cells, so its header tells more of the columns.
        columns = max(columns, _joined(header, lines[first]), key=len)
    for at in range(first + 1, len(lines)):
        line, widened = lines[at], _joined(columns, lines[at])
        is_in_line = len(widened) >= max(len(columns), len(line.segments))
        ends_a_sentence = len(line.segments) == 1 and line.text.endswith(".")
        if not is_in_line or ends_a_sentence or _is_far_below(line, lines[at - 1]):
            break
        is_a_value = len(line.segments) == 1 and line.box.left > columns[0][1]
        if _has_figures(line) or (is_a_value and re.search(r"\d", line.text)):
            end, columns = at + 1, widened
        elif end == at and line.text[0].islower():  # The rest of a label.
            end += 1
    is_a_header = end < len(lines) and end == first + 1 and len(lines[end].segments) > 1
    return end, [] if is_a_header and not _is_far_below(lines[end], lines[first]) else columns


def _heads_later_rows(lines: Sequence[Line]) -> bool:
    """Return whether the first line is a header with figures, such as years, and no row of data."""
    line, *below = lines
    near = takewhile(lambda pair: not _is_far_below(pair[1], pair[0]), pairwise(lines))
    row = next((other for _, other in near if _has_figures(other)), None)
    return bool(row and (row.box.left < line.box.left - line.size or line.overlaps(below[0])))


def _spans(line: Line) -> list[ColumnEdges]:
    return [(segment.box.left, segment.box.right) for segment in line.segments]


def _joined(columns: Sequence[ColumnEdges], line: Line) -> list[ColumnEdges]:
    """Return the columns, widened to hold a line's segments. Those that then touch become one."""
    spans = _spans(line)
    is_a_label = re.search(r"[^\W\d]{2}", line.segments[0].text)
    if is_a_label and (len(columns) < 2 or spans[0][1] < columns[1][0]):
        spans[0] = 0, spans[0][1]  # Labels are one column, however each is aligned or indented.
    joined: list[ColumnEdges] = []
    for left, right in sorted([*columns, *spans]):
        if joined and left < joined[-1][1]:
            joined[-1] = joined[-1][0], max(right, joined[-1][1])
        else:
            joined.append((left, right))
    return joined


def _is_far_below(line: Line, above: Line) -> bool:
    return line.box.top - above.box.top > _WIDEST_STEP * line.size


def _first_header(
    lines: Sequence[Line], earliest: int, body: int, columns: list[ColumnEdges]
) -> int:
    """Return the index of the first line above the body that heads its columns."""
    first = body
    for at in range(body - 1, max(earliest, body - _MAX_HEADERS) - 1, -1):
        line = lines[at]
        is_a_label = len(line.segments) == 1 and line.box.right < columns[1][0]
        is_over_the_values = len(line.segments) > 1 or line.box.left > columns[0][1]
        if line.text.endswith(".") or _is_far_below(lines[at + 1], line):
            break
        if is_over_the_values:
            first = at
        elif not is_a_label:
            break
    return first
