"""An Excel workbook as a stream of rows, as the spreadsheet shows them."""

import decimal
import re
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from babel.numbers import format_decimal
from openpyxl.utils.escape import unescape

from calc.errors import InputError
from numhg.records.rows import TITLE_ROWS, HeaderScore, Row, under_header

_LAYOUT = re.compile(r"[_*].|\[(?!\$)[^]]*\]")  # Padding, colours and conditions.
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^]-]*)[^]]*\]')
_DIGITS = re.compile(r"([^#0?]*)([#,]*[0,]*[#0](?:\.[0#]+)?%?)([^#0?,.]*)")


@dataclass(frozen=True)
class _Number:
    value: float
    number_format: str

    def __str__(self) -> str:
        return str(self.value)

    def shown(self) -> str | float:
        """Excel's patterns for digits are CLDR's too. Any other format gives the bare value."""
        first = _LAYOUT.sub("", self.number_format).split(";")[0]
        if not (parts := _DIGITS.fullmatch(_LITERAL.sub(lambda m: m[m.lastindex or 0], first))):
            return self.value
        with decimal.localcontext(rounding=decimal.ROUND_HALF_UP, prec=400):
            digits = format_decimal(abs(self.value), parts[2], locale="en")
        return ("-" * (self.value < 0) + parts[1] + digits + parts[3]).strip()


def excel_rows(path: Path, score: HeaderScore) -> Iterator[Row]:
    """The first visible sheet whose header names the most fields.

    A number in a field is its text on the screen. In any other column it keeps its full value.
    """

    def fit(sheet: Any) -> int:
        top = islice(_grid(sheet), TITLE_ROWS)
        return max((score([str(cell or "") for cell in row]) for row in top), default=0)

    def plain(columns: dict[str, Any]) -> dict[str, Any]:
        numbers = ((name, cell) for name, cell in columns.items() if isinstance(cell, _Number))
        return columns | {name: n.shown() if score([name]) else n.value for name, n in numbers}

    with path.open("rb") as file:
        with _reading(), warnings.catch_warnings(action="ignore"):  # Of styles that it drops.
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
        with closing(workbook):
            sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            for row in under_header(_grid(max(sheets, key=fit)) if sheets else (), score):
                if isinstance(row, dict):
                    yield plain(row)
                else:
                    yield replace(row, columns=plain(row.columns))


def _grid(sheet: Any) -> Iterator[list[Any]]:
    sheet.reset_dimensions()  # Some programs store a size that is out of date.
    with _reading():
        for row in sheet.iter_rows():
            yield [_value(cell) for cell in row]


def _value(cell: Any) -> Any:
    if isinstance(cell.value, str):
        return unescape(cell.value)
    return (
        _Number(cell.value, cell.number_format) if type(cell.value) in (int, float) else cell.value
    )


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl passes on whatever zipfile and the XML parser raise.
        raise InputError(f"it is damaged, or not an Excel workbook: {error}") from None
