"""An Excel workbook as a stream of rows, as the spreadsheet shows them."""

import datetime
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, BinaryIO

import openpyxl
from openpyxl.utils.escape import unescape

from calc.errors import InputError
from numhg.records.formats.number_formats import as_shown
from numhg.records.formats.rows import TITLE_ROWS, BadRow, HeaderScore, Row, Warn, under_header

RECALCULATE = "open the workbook in a spreadsheet, and save it"

_MEGABYTE = 2**20
_LARGEST_CELL = 4  # In megabytes, which is room for the longest article.


@dataclass(frozen=True)
class Number:
    """A cell's number, with the format that shows it."""

    value: float
    number_format: str

    def __str__(self) -> str:
        return str(self.value)


@dataclass(frozen=True)
class Day:
    """A cell's date, with the format that shows it."""

    value: datetime.datetime
    number_format: str

    def __str__(self) -> str:
        return str(self.value)


@dataclass(frozen=True)
class Uncalculated:
    """A formula that a program wrote, and no spreadsheet has worked out."""

    formula: str
    cell: str

    def __str__(self) -> str:
        return self.formula


def excel_rows(file: BinaryIO, name: str, score: HeaderScore, warn: Warn) -> Iterator[Row]:
    """Yield the rows of the first visible sheet whose header names the most fields.

    A number in a field is its text on the screen. In any other column it keeps its full value.
    """
    with opened_workbook(file) as (values, formulas):

        def grid(sheet: Any) -> Iterator[list[Any]]:
            return sheet_grid(sheet, formulas[sheet.title])

        def fit(sheet: Any) -> int:
            """-1 for an empty sheet."""
            filled = (row for row in grid(sheet) if any(cell is not None for cell in row))
            names = ([str(cell or "") for cell in row] for row in islice(filled, TITLE_ROWS))
            return max(map(score, names), default=-1)

        fits = {sheet: fit(sheet) for sheet in values.worksheets}
        if not (visible := [sheet for sheet in fits if sheet.sheet_state == "visible"]):
            return
        chosen = max(visible, key=lambda sheet: fits[sheet])
        others = [s for s in fits if s is not chosen and fits[s] >= (0 if s in visible else 1)]
        if others:
            names = ", ".join(repr(sheet.title) for sheet in others)
            warn(f"Only the sheet {chosen.title!r} of {name} is read, and not {names}.")
        for row in under_header(grid(chosen), score):
            yield _plain(row, score, warn)


def _plain(row: Row, score: HeaderScore, warn: Warn) -> Row:
    columns, error = (dict(row), None) if isinstance(row, dict) else (dict(row.columns), row.reason)
    for name, cell in columns.items():
        if isinstance(cell, Number):
            columns[name] = (
                as_shown(cell.value, cell.number_format, with_minus=True)
                if score([name])
                else cell.value
            )
        elif isinstance(cell, Day):
            columns[name] = cell.value
        elif isinstance(cell, Uncalculated):
            warn(f"The column {name!r} has a formula with no stored value: {RECALCULATE}.")
            columns[name] = cell.formula
            if score([name]):
                error = f"the formula in cell {cell.cell} has no stored value: {RECALCULATE}"
    return BadRow(columns, error) if error else columns


def sheet_grid(values: Any, formulas: Any) -> Iterator[list[Any]]:
    """Yield each row of a sheet, from the first, with the formats of its numbers and dates."""
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # Some programs store a size that is out of date.
    with workbook_errors():
        for row, as_typed in zip(values.iter_rows(), formulas.iter_rows(), strict=True):
            yield list(map(_value, row, as_typed))


def _value(cell: Any, as_typed: Any) -> Any:
    if cell.value is None and cell.data_type == "n" and as_typed.data_type == "f":
        return Uncalculated(getattr(as_typed.value, "text", as_typed.value), cell.coordinate)
    if isinstance(cell.value, datetime.datetime):
        return Day(cell.value, cell.number_format)
    if isinstance(cell.value, str):
        return unescape(cell.value)
    return (
        Number(cell.value, cell.number_format) if type(cell.value) in (int, float) else cell.value
    )


def _check_cell_sizes(file: BinaryIO) -> None:
    """Refuse a huge cell, which a small file can unpack to and the parser would copy repeatedly."""
    with workbook_errors(), zipfile.ZipFile(file) as archive:
        for part in (name for name in archive.namelist() if name.endswith(".xml")):
            with archive.open(part) as xml:
                untagged = 0
                while block := xml.read(_MEGABYTE):
                    if (untagged := 0 if b"<" in block else untagged + 1) == _LARGEST_CELL:
                        raise InputError(f"a cell is larger than the limit of {_LARGEST_CELL} MB")


@contextmanager
def opened_workbook(file: BinaryIO) -> Iterator[tuple[Any, Any]]:
    """Open a workbook for streaming, once for its stored values and once for its formulas."""
    _check_cell_sizes(file)

    def load(data_only: bool) -> Any:
        with workbook_errors(), warnings.catch_warnings(action="ignore"):  # Of dropped styles.
            return openpyxl.load_workbook(file, read_only=True, data_only=data_only)

    with closing(load(True)) as values, closing(load(False)) as formulas:
        yield values, formulas


@contextmanager
def workbook_errors() -> Iterator[None]:
    """Turn whatever the parsers raise into an `InputError`."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever zipfile and the XML parser raise.
        raise InputError(f"it is damaged, or not an Excel workbook: {error}") from None
