"""The rows of HTML's data tables as text, with merged cells repeated so that columns line up."""

import re
from collections.abc import Iterator, Sequence

from calc.errors import InputError
from calc.text.markup.tree import CELLS, OFFSET, Element, offset_mark, paragraphs
from calc.text.table_rows import cell_text

CellGrid = list[dict[int, Element]]
"""For each row, the cell that covers each column."""

_MAX_CELLS = 1_000_000
_MAX_CHARACTERS = 20_000_000  # With the marks of offsets.
_WIDEST_SPAN = 1000  # As in HTML's standard.
_SENTENCE, _PASSAGE = 80, 200  # In characters.
_MIN_DATA_ROWS = 3


def table_rows(root: Element) -> dict[Element, str]:
    """Return the text of each `tr` of a data table. A table that only frames prose has none."""
    lines: dict[Element, str] = {}
    cells = characters = 0
    for table in root.iter("table"):
        rows = list(_parts(table, ("tr",)))
        if not rows or any(row in lines for row in table.iterancestors("tr")):
            continue
        row_cells = [list(_parts(row, CELLS)) for row in rows]
        texts = {cell: _text_of(cell) for row in row_cells for cell in row}
        if _is_layout(row_cells, texts):
            continue
        grid = _grid(rows, row_cells)
        width = 1 + max(column for row in grid for column in row)
        cells += width * len(grid)
        characters += sum(len(texts[cell]) for row in grid for cell in row.values())
        if cells > _MAX_CELLS or characters > _MAX_CHARACTERS:
            raise _too_large()
        for row, its_cells, covering in zip(rows, row_cells, grid, strict=True):
            line = [texts.get(covering.get(column), "") for column in range(width)]
            if len(covering) == width and len(set(covering.values())) == 1:
                line[1:] = [""] * (width - 1)
            own_text = " ".join(texts[cell] for cell in its_cells)
            lines[row] = _line(line, own_text) if _plain(own_text) else ""
    return lines


def _parts(parent: Element, tags: Sequence[str]) -> Iterator[Element]:
    """Yield a table's rows or a row's cells, in any wrapper but a nested table."""
    waiting = list(reversed(parent))
    while waiting:
        if (child := waiting.pop()).tag in tags:
            yield child
        elif child.tag != "table":
            waiting += reversed(child)


def _text_of(cell: Element) -> str:
    return cell_text("\n".join(paragraph.text for paragraph in paragraphs(cell, {})))


def _plain(text: str) -> str:
    return OFFSET.sub("", text).strip()


def _is_layout(rows: list[list[Element]], texts: dict[Element, str]) -> bool:
    side_by_side = sum(sum(bool(_plain(texts[cell])) for cell in row) > 1 for row in rows)
    if not side_by_side:
        return True
    if any(cell.tag == "th" for cell in texts):
        return False
    is_small = side_by_side < _MIN_DATA_ROWS
    frames = ".//h1 | .//h2 | .//h3 | .//table" if is_small else ".//h1 | .//table[.//tr[3]]"
    longest = max(len(" ".join(_plain(text).split())) for text in texts.values())
    has_prose = is_small and longest > (_SENTENCE if side_by_side == 1 else _PASSAGE)
    return has_prose or any(cell.xpath(frames) for cell in texts)


def _grid(rows: list[Element], row_cells: list[list[Element]]) -> CellGrid:
    grid: CellGrid = [{} for _ in rows]
    count = 0
    for at, cells in enumerate(row_cells):
        column = 0
        for cell in cells:
            while column in grid[at]:
                column += 1
            width = min(_span(cell, "colspan") or 1, _WIDEST_SPAN)
            end = min(len(rows), at + (_span(cell, "rowspan") or len(rows)))  # 0 means all.
            if (count := count + width * (end - at)) > _MAX_CELLS:
                raise _too_large()
            for below in range(at, end):
                grid[below] |= dict.fromkeys(range(column, column + width), cell)
            column += width
    return grid


def _span(cell: Element, name: str) -> int:
    digits = re.match(r"\s*([0-9]{1,9})", cell.get(name, ""))
    return int(digits[1]) if digits else 1


def _line(cells: list[str], own_text: str) -> str:
    """Join a row's cells. In a field, the outer bars point to the ends of the row's own text."""
    parts = OFFSET.split(own_text)
    pieces = [(int(at), t.rstrip()) for at, t in zip(parts[1::2], parts[2::2], strict=True)]
    first = last = ""
    if filled := [(at, text) for at, text in pieces if text]:
        first, last = offset_mark(filled[0][0]), offset_mark(filled[-1][0] + len(filled[-1][1]) - 1)
    return f"{first}| " + " | ".join(cell.strip() for cell in cells) + f" {last}|"


def _too_large() -> InputError:
    return InputError(f"its tables are too large: the limit is {_MAX_CELLS:,} cells")
