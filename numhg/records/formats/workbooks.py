"""An Excel workbook as a stream of rows, as the spreadsheet shows them."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from calc.errors import InputError
from numhg.records.formats.number_formats import as_shown
from numhg.records.formats.rows import TITLE_ROWS, BadRow, HeaderScore, Row, Warn, under_header

_MEGABYTE = 2**20
_LARGEST_CELL = 4  # In megabytes, which is room for the longest article.


@dataclass(frozen=True)
class _Number:
    value: float
    number_format: str

    def __str__(self) -> str:
        return str(self.value)


@dataclass(frozen=True)
class _Uncalculated:
    """A formula that a program wrote, and no spreadsheet has worked out."""

    formula: str
    cell: str

    def __str__(self) -> str:
        return self.formula


def excel_rows(path: Path, score: HeaderScore, warn: Warn) -> Iterator[Row]:
    """The first visible sheet whose header names the most fields.

    A number in a field is its text on the screen. In any other column it keeps its full value.
    """
    _check_cell_sizes(path)
    with _opened(path, data_only=True) as values, _opened(path, data_only=False) as formulas:

        def grid(sheet: Any) -> Iterator[list[Any]]:
            return _grid(sheet, formulas[sheet.title])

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
            warn(f"Only the sheet {chosen.title!r} of {path.name} is read, and not {names}.")
        for row in under_header(grid(chosen), score):
            yield _plain(row, score, warn)


def _plain(row: Row, score: HeaderScore, warn: Warn) -> Row:
    columns, error = (dict(row), None) if isinstance(row, dict) else (dict(row.columns), row.reason)
    for name, cell in columns.items():
        if isinstance(cell, _Number):
            columns[name] = (
                as_shown(cell.value, cell.number_format) if score([name]) else cell.value
            )
        elif isinstance(cell, _Uncalculated):
            remedy = "open the workbook in a spreadsheet, and save it"
            warn(f"The column {name!r} has a formula with no stored value: {remedy}.")
            columns[name] = cell.formula
            if score([name]):
                error = f"the formula in cell {cell.cell} has no stored value: {remedy}"
    return BadRow(columns, error) if error else columns


def _grid(values: Any, formulas: Any) -> Iterator[list[Any]]:
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # Some programs store a size that is out of date.
    with _reading():
        for row, as_typed in zip(values.iter_rows(), formulas.iter_rows(), strict=True):
            yield list(map(_value, row, as_typed))


def _value(cell: Any, as_typed: Any) -> Any:
    if cell.value is None and cell.data_type == "n" and as_typed.data_type == "f":
        return _Uncalculated(getattr(as_typed.value, "text", as_typed.value), cell.coordinate)
    if isinstance(cell.value, str):
        return unescape(cell.value)
    return (
        _Number(cell.value, cell.number_format) if type(cell.value) in (int, float) else cell.value
    )


def _check_cell_sizes(path: Path) -> None:
    """A small file can unpack to one huge cell, of which the parser would make several copies."""
    with path.open("rb") as file, _reading(), zipfile.ZipFile(file) as archive:
        for part in (name for name in archive.namelist() if name.endswith(".xml")):
            with archive.open(part) as xml:
                untagged = 0
                while block := xml.read(_MEGABYTE):
                    if (untagged := 0 if b"<" in block else untagged + 1) == _LARGEST_CELL:
                        raise InputError(f"a cell is larger than the limit of {_LARGEST_CELL} MB")


@contextmanager
def _opened(path: Path, data_only: bool) -> Iterator[Any]:
    with path.open("rb") as file:
        with _reading(), warnings.catch_warnings(action="ignore"):  # Of styles that it drops.
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=data_only)
        with closing(workbook):
            yield workbook


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever zipfile and the XML parser raise.
        raise InputError(f"it is damaged, or not an Excel workbook: {error}") from None
