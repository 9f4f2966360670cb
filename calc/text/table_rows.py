"""A table as text, in the one form that every file reader gives: `| a | b | c |` for each row."""

import re
from collections.abc import Iterable, Sequence

# A space would make 12 and 345 into 12 345. A mark of an offset may stand before the second.
_BETWEEN_NUMBERS = re.compile(r"(?<=\d) *[\t\r\n]\s*(?=(?:\ufdd0\d+\ufdd1\s*)*\d)")


def cell_text(text: str) -> str:
    """Replace the bars and line breaks in a cell, without moving any offset."""
    parted = _BETWEEN_NUMBERS.sub(lambda gap: ";".ljust(len(gap[0])), text)
    return re.sub(r"\s", " ", parted).replace("|", "¦")


def table_text(rows: Iterable[Sequence[str]]) -> str:
    """Write each row that is not empty as a paragraph. Short rows are padded with empty cells."""
    cleaned = ([" ".join(cell_text(cell).split()) for cell in row] for row in rows)
    filled = [row for row in cleaned if any(row)]
    width = max(map(len, filled), default=0)
    padded = ([*row, *[""] * (width - len(row))] for row in filled)
    return "\n\n".join("|" + "".join(f" {c} |" if c else " |" for c in row) for row in padded)
