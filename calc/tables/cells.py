"""A table's cell, with all that its row, its column and its notes say of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from calc.rewriting import Piece
from calc.tables.labels import Period, is_a_total, period_in, without_period


@dataclass(frozen=True, eq=False)
class Cell:
    """A figure in a table. The numbers `table`, `row` and `column` identify its place."""

    table: int
    row: int
    column: int
    value: Piece
    """Written out with its currency, scale and unit, such as `$49,720 thousand`."""
    row_labels: tuple[Piece, ...]
    section: Piece | None
    headers: tuple[Piece, ...]
    """One for each level of the column's header, from the top."""

    @cached_property
    def row_name(self) -> str:
        """Return the row's labels, followed by its section in parentheses."""
        name = ", ".join(label.text for label in self.row_labels)
        return f"{name} ({self.section.text})" if self.section else name

    @cached_property
    def column_name(self) -> str:
        """Return the levels of the column's header, joined."""
        return " ".join(header.text for header in self.headers)

    @property
    def name(self) -> str:
        """Return the row's name and the column's."""
        return ", ".join(filter(None, (self.row_name, self.column_name)))

    @cached_property
    def period(self) -> Period | None:
        """Return the time that the figure is for."""
        return period_in(self.column_name) or period_in(self.row_name)

    @cached_property
    def is_total(self) -> bool:
        """Return whether the cell sums up others of its column or its row."""
        return is_a_total(self.row_labels[0].text) or is_a_total(self.column_name)

    def is_in_line_with(self, other: "Cell") -> bool:
        """Return whether the two cells share a row or a column."""
        return self.table == other.table and (self.row == other.row or self.column == other.column)

    def is_another_period_of(self, other: "Cell") -> bool:
        """Return whether the two cells give the same thing, each for its own time."""
        if self.table != other.table or not (self.period and other.period):
            return False
        return self.period != other.period and self._subject == other._subject

    @cached_property
    def _subject(self) -> str:
        return without_period(self.name)

    def sentence(self) -> Iterator[Piece]:
        """Yield the pieces of a sentence such as `Police for fiscal 2026 was $49,720 thousand`."""
        glue = self.value._replace
        for at, label in enumerate(self.row_labels):
            yield from (glue(text=", " if at else ""), label)
        if self.section:
            yield from (glue(text=" ("), self.section, glue(text=")"))
        for at, header in enumerate(self.headers):
            is_linked = at or header.text.lower().startswith(("for ", "as ", "at ", "in "))
            yield from (glue(text=" " if is_linked else " for "), header)
        yield from (glue(text=" was "), self.value, glue(text="."))
