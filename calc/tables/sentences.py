"""Rewriting each table of a text as sentences, one for each cell.

Everything that reads prose can then read a table: the calculator, the ranker and the models.
"""

import re
from collections.abc import Iterator
from itertools import accumulate

from calc.preemption import preemption_point
from calc.rewriting import Piece, Span
from calc.tables.cells import Cell
from calc.tables.figures import scale_in
from calc.tables.grids import Grid, find_grids
from calc.tables.layout import read_table

_REACH = 600  # The characters on either side of a table in which its title or a note may stand.
_BREAK = re.compile(r"\s*\n\s*|(?<=[a-z)][.:]) (?=[A-Z(])")
# Not `in thousands of homes`.
_SCALE_IN_PROSE = re.compile(
    r"(?i)\bin (?:thousands|millions|billions)\b"
    r"(?! of (?!\S* ?(?:dollar|euro|pound|yen|rupee|ton|share|unit|[$£€])))"
)


def as_sentences(text: str, kept: str) -> tuple[list[Piece], dict[Cell, Span]]:
    """Return the pieces of the text with its tables rewritten, and each cell's new span.

    The prose is taken from `kept`, which is `text` with some parts blanked out. A title that is
    no evidence still gives a table its scale.
    """
    pieces: list[Piece] = []
    ranges, done = {}, 0
    for grid in find_grids(text):
        if not (items := read_table(grid, list(_notes_around(grid, text, done)))):
            continue
        pieces.append(Piece(kept[done : grid.start], done, grid.start))
        for item in items:
            preemption_point()
            if len(pieces) > 1 or pieces[0].text.strip():
                pieces.append(Piece("\n\n", grid.start, grid.start + 1))
            if isinstance(item, Cell):
                first = len(pieces)
                pieces += item.sentence()
                ranges[item] = first, len(pieces)
            else:
                pieces.append(item._replace(text=item.text or text[item.start : item.end]))
        pieces.append(Piece("\n\n", grid.end - 1, grid.end))
        done = grid.end
    pieces.append(Piece(kept[done:], done, len(kept)))
    starts = list(accumulate((len(piece.text) for piece in pieces), initial=0))
    return pieces, {cell: (starts[first], starts[last]) for cell, (first, last) in ranges.items()}


def _notes_around(grid: Grid, text: str, earliest: int) -> Iterator[str]:
    """Yield the caption above a table, and then the lines near it that name a scale."""
    above = _BREAK.split(text[max(earliest, grid.start - _REACH) : grid.start].strip())[::-1]
    below = _BREAK.split(text[grid.end : grid.end + _REACH].strip())
    if not above[0].endswith("."):
        yield above[0]
    # A line that ends in a colon, or has a table under it, is the next table's caption.
    note = [line for line in below[:1] if not line.endswith(":") and "|" not in "".join(below[:2])]
    for line in (*above[:3], *note, *above[3:]):
        is_prose = line.endswith(".") and "(" not in line
        if scale_in(line) and (not is_prose or _SCALE_IN_PROSE.search(line)):
            yield line
