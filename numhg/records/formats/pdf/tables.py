"""Finding the tables among a column's lines, by the gaps that run down through them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from numhg.records.formats.pdf.flow import Table
from numhg.records.formats.pdf.layout import Line
from numhg.records.formats.pdf.ruled_cells import Rules

Span = tuple[float, float]
"""The left and right of a table's column."""

_MOST_WORDS = 3  # In a cell that holds a figure.
_MOST_HEADERS = 5  # Lines.
_WIDEST_STEP = 4.0  # From one row to the next, in font sizes.


def with_tables(lines: Sequence[Line], rules: Rules) -> Iterator[Line | Table]:
    """Yield the lines, with a table in the place of each run of rows and their headers."""
    done = at = 0
    while at < len(lines):
        end, columns = _body(lines, done, at)
        first = _first_header(lines, done, at, columns) if columns else at
        if columns and end - first > 1:
            yield from lines[done:first]
            rows = lines[first:end]
            left = min(line.box.left for line in rows)
            middles = [(max(left, start) + stop) / 2 for start, stop in columns]
            yield Table(rules.cells(rows, middles) or _cells(rows, columns))
            done = end
        at = max(end, at + 1) if done == end else at + 1
    yield from lines[done:]


def _has_figures(line: Line) -> bool:
    """Tell whether a line looks like a row of data. Justified prose has wide gaps too."""
    rest = line.segments[1:]
    figures = (cell for cell in rest if len(cell.words) <= _MOST_WORDS)
    is_prose = sum(cell.text[0].islower() and len(cell.text) > 3 for cell in rest) > 1
    return not is_prose and any(re.search(r"\d", cell.text) for cell in figures)


def _body(lines: Sequence[Line], earliest: int, first: int) -> tuple[int, list[Span]]:
    """Return where the rows that start at `first` end, and their columns.

    No line before `earliest` is their header.
    """
    if not _has_figures(lines[first]) or _heads_later_rows(lines[first : first + _MOST_HEADERS]):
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
    """Tell whether the first line is a header with figures, such as years, and no row of data."""
    line, *below = lines
    near = takewhile(lambda pair: not _is_far_below(pair[1], pair[0]), pairwise(lines))
    row = next((other for _, other in near if _has_figures(other)), None)
    return bool(row and (row.box.left < line.box.left - line.size or _overlap(line, below[0])))


def _overlap(above: Line, below: Line) -> bool:
    """Tell whether two lines are less than a line apart, as beside a cell that wraps."""
    return below.box.bottom - above.box.bottom < 0.8 * below.size


def _spans(line: Line) -> list[Span]:
    return [(segment.box.left, segment.box.right) for segment in line.segments]


def _joined(columns: Sequence[Span], line: Line) -> list[Span]:
    """Return the columns, widened to hold a line's segments. Those that then touch become one."""
    spans = _spans(line)
    is_a_label = re.search(r"[^\W\d]{2}", line.segments[0].text)
    if is_a_label and (not columns or spans[0][1] < columns[1][0]):
        spans[0] = 0, spans[0][1]  # Labels are one column, however each is aligned or indented.
    joined: list[Span] = []
    for left, right in sorted([*columns, *spans]):
        if joined and left < joined[-1][1]:
            joined[-1] = joined[-1][0], max(right, joined[-1][1])
        else:
            joined.append((left, right))
    return joined


def _is_far_below(line: Line, above: Line) -> bool:
    return line.box.top - above.box.top > _WIDEST_STEP * line.size


def _first_header(lines: Sequence[Line], earliest: int, body: int, columns: list[Span]) -> int:
    """Return the index of the first line above the body that heads its columns."""
    first = body
    for at in range(body - 1, max(earliest, body - _MOST_HEADERS) - 1, -1):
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


def _cells(lines: Sequence[Line], columns: list[Span]) -> list[list[str]]:
    """Return the HTML of each cell. A label that wraps takes several lines, but is one row."""
    if any(line.segments[0].box.right < columns[0][0] for line in lines):
        columns = [(0, columns[0][0] - 1), *columns]  # No line with figures has a label.
    rows: list[list[str]] = []
    for at, line in enumerate(lines):
        row = _row(line, columns)
        is_a_header = len(rows) == 1 and _is_a_wrapped_header(rows[0], row)
        if at and (is_a_header or _overlap(lines[at - 1], line) or _is_the_same_row(rows[-1], row)):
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


def _row(line: Line, columns: Sequence[Span]) -> list[str]:
    """Put each segment in every column that it overlaps, or else in the nearest."""
    row = [""] * len(columns)
    for segment in line.segments:
        left, _, right, _ = segment.box
        overlaps = [min(right, end) - max(left, start) for start, end in columns]
        under = [at for at, overlap in enumerate(overlaps) if overlap > 0]
        for at in under[: 1 if under[:1] == [0] else None] or [overlaps.index(max(overlaps))]:
            row[at] = f"{row[at]} {segment.html}".strip()
    return row


def _is_a_wrapped_header(above: list[str], below: list[str]) -> bool:
    """Tell whether one line heads every column, and the other has the rest of only some headers."""
    part, whole = sorted((above, below), key=lambda row: sum(map(bool, row[1:])))
    rest = list(filter(None, part))
    is_whole = all(whole[1:]) and len(set(whole[1:])) == len(whole) - 1
    return is_whole and not (part[0] or all(part[1:])) and len(set(rest)) == len(rest)


def _is_the_same_row(above: list[str], below: list[str]) -> bool:
    """Tell whether a line holds the rest of a label or of a header that wraps."""
    if not any(above[1:]):
        return not below[0] or below[0][0].islower()
    rest = [cell for cell in below if cell]
    return all(cell[0].islower() or not any(map(str.isalnum, cell)) for cell in rest)
