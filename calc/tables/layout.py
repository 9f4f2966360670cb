"""Reading a grid as a table: which rows are titles, headers and sections, and which are data."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from calc.preemption import preemption_point
from calc.rewriting import Piece
from calc.tables.cells import Cell
from calc.tables.figures import Figure, read_figure, scale_in, written_out
from calc.tables.grids import Grid, Row
from calc.tables.labels import is_a_date, is_a_total, period_in, tidied
from calc.tables.notation import in_english_notation

_NO_VALUE = re.compile(r"(?i)[\s$£€%()*.—–-]*|n/?[am]\.?|none|nil")
_IDENTIFIER = re.compile(r"(?i)#|no\.|id|code|zip(?: code)?|\w+[ _](?:id|code)|year|notes?")
_RUNS_ON = re.compile(r"\b(?:of|at|in|and|for|to)$")
_CHANGE = re.compile(r"(?i)change|variance")
_LONGEST_LABEL = 80  # Beside a row's first label, a longer cell is a comment.


@dataclass
class _Part:
    """A header, and the rows under it. A table has several parts if its header is repeated."""

    headers: list[Row] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)


def read_table(grid: Grid, notes: Sequence[str]) -> list[Cell | Piece]:
    """Return the table's cells in order, with its titles and notes as plain pieces of text.

    `notes` are the paragraphs around the table, which may give its scale. A grid that has no
    figures gives an empty list.
    """
    titles, parts, footnotes = _parts_of(in_english_notation(grid.rows))
    notes = [piece.text for piece in (*titles, *footnotes)] + list(notes)
    read = [
        item
        for number, part in enumerate(parts)
        for item in _PartReader(part, grid.start + number, notes).items()
    ]
    has_figures = any(isinstance(item, Cell) for item in read)
    return [*titles, *read, *footnotes] if has_figures else []


def _parts_of(rows: list[Row]) -> tuple[list[Piece], list[_Part], list[Piece]]:
    rows, titles = [row for row in rows if _filled(row)], []
    footnotes: list[Piece] = []
    while rows and _is_one_line(rows[0]) and rows[0][0].text:
        titles.append(rows.pop(0)[0])
    while rows and _is_one_line(rows[-1]):
        footnotes.insert(0, _filled(rows.pop())[0])
    parts = [_Part()]
    for row in rows:
        part = parts[-1]
        is_under_a_header = part.headers and _is_keyed_by_year(row, part.headers[-1])
        if not (part.rows or is_under_a_header) and _is_a_header(row, is_first=not part.headers):
            part.headers.append(row)
        elif part.rows and _is_a_new_header(row, part):
            parts.append(_Part([row]))
        else:
            part.rows.append(row)
    return titles, parts, footnotes


def _filled(row: Sequence[Piece]) -> list[Piece]:
    return [cell for cell in row if cell.text]


def _is_an_amount(cell: Piece) -> bool:
    figure = read_figure(cell.text)
    return bool(figure and figure.digits != "000" and not is_a_date(cell.text))


def _is_one_line(row: Row) -> bool:
    """Return whether the row holds one text and no figure, as a title or a section's name does."""
    filled = _filled(row)
    is_one = len({cell.text for cell in filled}) == 1
    return is_one and not (_is_an_amount(filled[0]) and not row[0].text)


def _is_a_header(row: Row, is_first: bool) -> bool:
    if _is_one_line(row):
        return not row[0].text or (bool(scale_in(row[0].text)) and not tidied(row[0]).text)
    if is_first:  # Such a header may have figures, as `1 bedroom` has.
        figures = [read_figure(cell.text) for cell in row[1:] if _is_an_amount(cell)]
        return all(
            figure and len(figure.unit) > 4 and figure.digits.isdigit() for figure in figures
        )
    is_empty = all(
        _NO_VALUE.fullmatch(cell.text) and cell.text not in ("%", "$") for cell in row[1:]
    )
    return not (is_empty and row[0].text) and not any(map(_is_an_amount, row[1:]))


def _is_keyed_by_year(row: Row, header: Row) -> bool:
    """Return whether the row has a label, and a year in the one column that is headed `Year`."""
    years = [cell for cell, top in zip(row, header, strict=False) if top.text.lower() == "year"]
    return bool(row[0].text) and len(years) == 1 and is_a_date(years[0].text) and len(header) > 2


def _is_a_new_header(row: Row, part: _Part) -> bool:
    rest = _filled(row[1:])
    if _is_one_line(row) or any(map(_is_an_amount, rest)):
        return False
    is_repeated = bool(row[0].text) and any(row[0].text == top[0].text for top in part.headers)
    return is_repeated or sum(bool(period_in(cell.text)) for cell in rest) > 1


class _PartReader:
    """Reads the rows under one header."""

    def __init__(self, part: _Part, table: int, notes: Sequence[str]) -> None:
        self.part, self.table = part, table
        self.data = [row for row in part.rows if not _is_one_line(row)]
        columns = range(len(self.data[0]) if self.data else 0)
        self.labelling = [at for at in columns if self._holds_labels(at)] or [0]
        self.headers = {at: list(self._headers_of(at)) for at in columns}
        self.tidy_headers = {
            at: tuple(_filled(list(map(tidied, headers)))) for at, headers in self.headers.items()
        }
        self.usual = {at: self._usual_in(at) for at in columns}
        corner = [row[0].text for row in part.headers]
        lines = [_filled(row)[0].text for row in part.headers if _is_one_line(row)]
        self.notes = [note for note in (*corner, *lines) if note] + list(notes)

    def items(self) -> Iterator[Cell | Piece]:
        """Yield each figure as a cell, and each other text that says something as a piece."""
        corner = (row[0] for row in self.part.headers)
        yield from (label for label in corner if period_in(label.text))  # `Year ended June 30`
        section, above = None, self.data[0] if self.data else []
        for number, row in enumerate(self.part.rows):
            preemption_point()
            if _is_one_line(row):
                section = _filled(row)[0]
                continue
            above = row = self._filled_down(row, above)
            labels = self._labels_of(row)
            yield from self._in_row(number, row, labels, section)
            if is_a_total(labels[0].text) and not (section and scale_in(section.text)):
                section = None

    def _in_row(
        self, number: int, row: Row, labels: list[Piece], section: Piece | None
    ) -> Iterator[Cell | Piece]:
        name = ", ".join(label.text for label in labels)
        tidy = tuple(_filled(list(map(tidied, labels)))) or tuple(labels)
        heading = next(iter(_filled([tidied(section)])), None) if section else None
        values = [
            (at, cell)
            for at, cell in enumerate(row)
            if not (cell in labels or _NO_VALUE.fullmatch(cell.text) or self._is_a_note(at))
        ]
        if not any(read_figure(cell.text) for _, cell in values):
            yield Piece("", row[0].start, row[-1].end)  # It stays as it was typed.
            return
        for at, cell in values:
            if figure := read_figure(cell.text):
                column = " ".join(header.text for header in self.headers[at])
                own = [name, column, section.text if section else ""]
                cell = cell._replace(text=written_out(figure, own, self.notes, self.usual[at]))
            yield Cell(self.table, number, at, cell, tidy, heading, self.tidy_headers[at])

    def _labels_of(self, row: Row) -> list[Piece]:
        """Return the row's labels. A row of figures that has none is a total."""
        filled = _filled([row[at] for at in self.labelling if not self._is_a_note(at)])
        short = [label for label in filled[1:] if len(label.text) <= _LONGEST_LABEL]
        return filled[:1] + short or [_filled(row)[0]._replace(text="Total")]

    def _filled_down(self, row: Row, above: Row) -> Row:
        """Give a row the first label of the row above, where it has only its second."""
        first, second, *_ = [*self.labelling, None]
        if second is None or first is None or row[first].text or not row[second].text:
            return row
        return [above[at] if at == first else cell for at, cell in enumerate(row)]

    def _holds_labels(self, at: int) -> bool:
        if self.part.headers and _IDENTIFIER.fullmatch(self._lowest_header(at)):
            return True
        cells = [row[at] for row in self.data if not _NO_VALUE.fullmatch(row[at].text)]
        amounts = sum(map(_is_an_amount, cells))
        return 2 * amounts < len(cells) if at == 0 else bool(cells) and not amounts

    def _is_a_note(self, at: int) -> bool:
        """Return whether the column only refers to the notes of a set of accounts."""
        is_named = self._lowest_header(at).lower() in ("note", "notes")
        return at > 0 and is_named and all(len(row[at].text) < 8 for row in self.data[:50])

    def _lowest_header(self, at: int) -> str:
        return next((row[at].text for row in self.part.headers[::-1] if row[at : at + 1]), "")

    def _headers_of(self, at: int) -> Iterator[Piece]:
        """Yield the column's headers. One above the lowest covers the empty cells beside it."""
        rows, seen = [row for row in self.part.headers if len(row) > 1], set()
        levels = [row for row in rows if any(tidied(cell).text for cell in row[1:])]
        for row in rows:
            cell = row[at]
            if not cell.text and row in levels[:-1]:
                to_the_left = _filled(row[max(self.labelling[0] + 1, 1) : at])
                cell = (to_the_left[-1:] or _filled(row[at:])[:1] or [cell])[0]
                if not _may_head(cell.text, levels[-1][at].text):
                    continue
            if cell.text and cell.text not in seen:
                seen.add(cell.text)
                yield cell

    def _usual_in(self, at: int) -> Figure:
        """Return a column's currency or `%`, which accounts show only at its top and bottom."""
        figures = [figure for row in self.data if (figure := read_figure(row[at].text))]
        currencies = {figure.currency for figure in figures if figure.currency}
        ends = {figure.unit for figure in (*figures[:1], *figures[-1:])}
        currency = figures[0].currency if len(currencies) == 1 else ""
        return Figure("", currency, "", "%" if ends == {"%"} and not currencies else "")


def _may_head(header: str, lower: str) -> bool:
    """Return whether a neighbouring header may cover this one. A year is no kind of change."""
    if _CHANGE.search(header):
        return not is_a_date(lower)
    return not (_RUNS_ON.search(header) or (period_in(header) and _CHANGE.search(lower)))
