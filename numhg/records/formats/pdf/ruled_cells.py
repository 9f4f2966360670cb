"""The cells of a table that is ruled both ways, where the lines tell which cells are merged."""

import re
from collections.abc import Sequence
from itertools import groupby

from liteparse.types import VectorLine

from numhg.records.formats.pdf.layout import Box, Line, lines_across

Stroke = tuple[float, float, float]
"""Where a straight line lies, and where it starts and ends."""


class RulingLines:
    """A page's vertical and horizontal lines."""

    def __init__(self, lines: Sequence[VectorLine]) -> None:
        self._upright = [
            (r.x1, min(r.y1, r.y2), max(r.y1, r.y2)) for r in lines if abs(r.x1 - r.x2) < 1
        ]
        self._level = [
            (r.y1, min(r.x1, r.x2), max(r.x1, r.x2)) for r in lines if abs(r.y1 - r.y2) < 1
        ]

    def cells(self, lines: Sequence[Line], middles: Sequence[float]) -> list[list[str]] | None:
        """Return each cell's HTML, or None if some are not boxed in. A merged cell is repeated.

        `middles` are the centres of the table's columns.
        """
        if not self._upright:
            return None
        words, rows = [word for line in lines for word in line.words], []
        for line in lines:
            y = (line.box.top + line.box.bottom) / 2
            boxes = [self._box_around(x, y) for x in middles]
            if not all(boxes):
                return None
            row = [box for box in boxes if box]
            if all(box.bottom - box.top > line.size / 2 for box in row):  # Not within a thick rule.
                rows.append(row)
        texts = {}
        for box in {box for row in rows for box in row}:
            inside = lines_across(word for word in words if box.holds(word.box))
            segments = [segment for line in inside for segment in line.segments]
            if sum(not re.search(r"[^\W\d]", segment.text) for segment in segments) > 1:
                return None  # Several figures are several cells, ruled or not.
            texts[box] = " ".join(line.html for line in inside)
        # A cell as wide as the table is a title, and is given once.
        return [
            [texts[box] for box in row] if len(set(row)) > 1 else [texts[row[0]]]
            for row, _ in groupby(rows)
        ]

    def _box_around(self, x: float, y: float) -> Box | None:
        across, down = _on_both_sides(self._upright, x, y), _on_both_sides(self._level, y, x)
        return Box(across[0], down[0], across[1], down[1]) if across and down else None


def _on_both_sides(strokes: Sequence[Stroke], at: float, along: float) -> tuple[int, int] | None:
    """Return where the nearest strokes lie on either side of a point."""
    places = [place for place, start, end in strokes if start - 1 <= along <= end + 1]
    before, after = [p for p in places if p < at], [p for p in places if p >= at]
    return (round(max(before)), round(min(after))) if before and after else None
