"""A row as a reader gives it, and rows from a grid of cells with a header near its top."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from calc.errors import InputError

TITLE_ROWS = 20


@dataclass(frozen=True)
class BadRow:
    """A row that could not be read, with the reason."""

    columns: dict[str, Any]
    reason: str


@dataclass(frozen=True)
class WarnedRow:
    """A document's row, with what its user should know of how the file was read."""

    columns: dict[str, Any]
    warnings: tuple[str, ...]
    has_unread_parts: bool = False


Row = dict[str, Any] | BadRow
# How many of the wanted fields a row of cells names. The header is the row that names the most.
HeaderScore = Callable[[Sequence[str]], int]
# Tells the user of something that was not read.
Warn = Callable[[str], None]


def under_header(table: Iterable[Sequence[Any]], score: HeaderScore) -> Iterator[Row]:
    """Yield rows as dictionaries, skipping empty rows and any titles above the header."""
    filled = (row for row in table if any(_is_filled(cell) for cell in row))
    top = list(itertools.islice(filled, TITLE_ROWS))
    if not top:
        return
    names = [["" if cell is None else str(cell) for cell in row] for row in top]
    at = max(range(len(top)), key=lambda index: score(names[index]))
    header = names[at]
    if repeated := next((name for name in header if name and header.count(name) > 1), None):
        raise InputError(f"it has two columns named {repeated!r}")
    for cells in itertools.chain(top[at + 1 :], filled):
        if list(cells) == list(top[at]):
            continue  # The header again, as when files are joined end to end.
        if list(cells) == ["```"]:
            continue  # The end of a block that was copied from Markdown.
        pairs = enumerate(itertools.zip_longest(header, cells), 1)
        row = {name or f"column {i}": cell for i, (name, cell) in pairs if name or _is_filled(cell)}
        if any(_is_filled(cell) for cell in cells[len(header) :]):
            yield BadRow(
                row, "the row has more cells than the header: is a quotation mark missing?"
            )
        else:
            yield row


def _is_filled(cell: Any) -> bool:
    return cell is not None and bool(str(cell).strip())
