"""The cells of a table that liteparse has found, with its merged cells repeated."""

from collections.abc import Sequence
from html import escape

from liteparse.types import LayoutBlock, LayoutCell, VectorLine

from numhg.records.formats.pdf.layout import Box, Word, lines_across

Place = tuple[int, int]
"""A row and a column."""

_SLACK = 2.5  # How far a ruled line may be from the edge of its cell, in points.


def table_cells(
    table: LayoutBlock, words: Sequence[Word], rules: Sequence[VectorLine]
) -> list[list[str]]:
    """Return the HTML of each cell. `words` are those inside the table."""
    rows = [row for row in (table.header, *(table.rows or ())) if row]
    edited = [word for word in words if word.edited is not None]
    texts = [[_html(cell, words, edited) for cell in row] for row in rows]
    for group in _merged(rows, rules):
        own = [texts[row][column] for row, column in sorted(group) if texts[row][column]]
        if len(set(own)) > 1 and sum(text[-1].isdigit() for text in own) > 1:
            continue  # Several figures are several cells, ruled or not.
        is_whole_width = len({column for _, column in group}) == len(rows[0])
        for row, column in group:
            is_repeated = not is_whole_width or (row, column) == min(group)
            texts[row][column] = " ".join(dict.fromkeys(own)) if is_repeated else ""
    return texts


def is_fully_edited(table: LayoutBlock, words: Sequence[Word]) -> bool:
    """Tell whether each corrected word was found in a cell, so that its correction was made."""
    cells = (cell for row in (table.header, *(table.rows or ())) for cell in row or ())
    boxes = [Box.of(cell.bbox) for cell in cells if cell.bbox]
    edited = (word for word in words if word.edited is not None)
    return all(any(box.holds(word.box) for box in boxes) for word in edited)


def _html(cell: LayoutCell, words: Sequence[Word], edited: Sequence[Word]) -> str:
    if not cell.bbox or not any(Box.of(cell.bbox).holds(word.box) for word in edited):
        return escape(cell.text)
    box = Box.of(cell.bbox)
    return "\n".join(line.html for line in lines_across(w for w in words if box.holds(w.box)))


def _merged(rows: list[list[LayoutCell]], rules: Sequence[VectorLine]) -> list[set[Place]]:
    """Group the neighbours that no line parts, in a table that is ruled both ways."""
    boxes = {
        (row, column): Box.of(cell.bbox)
        for row, cells in enumerate(rows)
        for column, cell in enumerate(cells)
        if cell.bbox
    }
    upright = [(r.x1, *sorted((r.y1, r.y2))) for r in rules if abs(r.x1 - r.x2) < 1]
    level = [(r.y1, *sorted((r.x1, r.x2))) for r in rules if abs(r.y1 - r.y2) < 1]
    # For each border between two columns or two rows: the pairs of cells, and whether it is ruled.
    borders: dict[tuple[str, int], dict[tuple[Place, Place], bool]] = {}
    for (row, column), box in boxes.items():
        if (beside := boxes.get((row, column + 1))) and beside.left - box.right < _SLACK:
            is_ruled = _is_ruled(upright, box.right, (box.top + box.bottom) / 2)
            borders.setdefault(("column", column), {})[(row, column), (row, column + 1)] = is_ruled
        if (below := boxes.get((row + 1, column))) and below.top - box.bottom < _SLACK:
            is_ruled = _is_ruled(level, box.bottom, (box.left + box.right) / 2)
            borders.setdefault(("row", row), {})[(row, column), (row + 1, column)] = is_ruled
    ruled = {border: pairs for border, pairs in borders.items() if any(pairs.values())}
    if {direction for direction, _ in ruled} != {"row", "column"}:
        return []
    groups: dict[Place, set[Place]] = {}
    for pair in (pair for pairs in ruled.values() for pair in pairs if not pairs[pair]):
        group = {place for cell in pair for place in groups.get(cell, {cell})}
        groups |= dict.fromkeys(group, group)
    return [group for place, group in groups.items() if place == min(group)]


def _is_ruled(rules: Sequence[Sequence[float]], edge: float, middle: float) -> bool:
    return any(abs(at - edge) < _SLACK and start <= middle <= end for at, start, end in rules)
