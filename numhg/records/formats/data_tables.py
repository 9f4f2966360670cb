"""A spreadsheet of figures as text, as it is shown on screen."""

import datetime
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import product
from typing import Any, BinaryIO

from lxml import etree
from openpyxl.utils import range_boundaries

from calc.errors import InputError
from calc.quantities.scanning import MAX_CHARACTERS
from calc.text.table_rows import table_text
from numhg.records.formats.number_formats import as_shown
from numhg.records.formats.rows import Warn
from numhg.records.formats.workbooks import (
    RECALCULATE,
    Day,
    Number,
    Uncalculated,
    opened_workbook,
    sheet_grid,
    workbook_errors,
)

Cells = dict[tuple[int, int], str]
"""The text of each filled cell, by its row and column, which count from 1."""

_DIGITS_SHOWN = 11  # By the format General.


@dataclass(frozen=True)
class Sheet:
    """One sheet of a workbook, as text."""

    name: str
    text: str
    """The sheet's name as a paragraph, and then its table."""
    warnings: tuple[str, ...]


@dataclass
class _Layout:
    merged: list[tuple[int, int, int, int]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: list[range] = field(default_factory=list)

    def shows(self, row: int, column: int) -> bool:
        return row not in self.hidden_rows and not any(column in r for r in self.hidden_columns)


def data_sheets(file: BinaryIO, warn: Warn) -> list[Sheet]:
    """Read each visible sheet that is not empty."""
    with opened_workbook(file) as (values, formulas):
        if hidden := [s.title for s in values.worksheets if s.sheet_state != "visible"]:
            warn(f"hidden sheets are not read: {', '.join(map(repr, hidden))}")
        visible = (sheet for sheet in values.worksheets if sheet.title not in hidden)
        return list(filter(None, (_sheet(sheet, formulas[sheet.title]) for sheet in visible)))


def _sheet(values: Any, formulas: Any) -> Sheet | None:
    layout, size = _layout(values), 0
    cells: Cells = {}
    uncalculated, warnings = [], []
    for row, line in enumerate(sheet_grid(values, formulas), 1):
        for column, value in enumerate(line, 1):
            if isinstance(value, Uncalculated):
                uncalculated.append(value.cell)
            elif value is not None and (text := _shown(value).strip()):
                cells[row, column] = text
                _check(size := size + len(text), values.title)
    if not all(layout.shows(*place) for place in cells):
        warnings.append("its hidden rows and columns are not read")
    if uncalculated:
        warnings.append(
            f"formulas with no stored value are not read, from cell {uncalculated[0]} on: "
            f"{RECALCULATE}"
        )
    if not (cells or warnings):
        return None
    table = table_text(_rows(cells, layout, values.title))
    return Sheet(values.title, f"{values.title}\n\n{table}".strip(), tuple(warnings))


def _rows(cells: Cells, layout: _Layout, name: str) -> Iterator[list[str]]:
    """Lay the cells out in a grid with no empty margin, and repeat those that are merged."""
    shown = [place for place in cells if layout.shows(*place)]
    rows = sorted({row for row, _ in shown})
    columns = sorted({column for _, column in shown})
    _check(len(rows) * len(columns), name)
    size = 0
    for left, top, right, bottom in layout.merged:
        if (text := cells.get((top, left))) and columns:
            across = [column for column in columns if left <= column <= right]
            if len(across) < len(columns):
                down = rows[bisect_left(rows, top) : bisect_right(rows, bottom)]
                _check(size := size + len(text) * len(across) * len(down), name)
                cells |= dict.fromkeys(product(down, across), text)
    return ([cells.get((row, column), "") for column in columns] for row in rows)


def _layout(sheet: Any) -> _Layout:
    """Read what openpyxl leaves out when it streams a sheet."""
    layout, row = _Layout(), 0
    with workbook_errors(), sheet._get_source() as xml:
        tags = ("{*}row", "{*}col", "{*}mergeCell")
        for _, element in etree.iterparse(xml, tag=tags, resolve_entities=False):
            is_hidden = element.get("hidden") in ("1", "true")
            if element.tag.endswith("mergeCell"):
                layout.merged.append(range_boundaries(element.get("ref")))
            elif element.tag.endswith("row"):
                row = int(element.get("r", row + 1))
                layout.hidden_rows.update([row] if is_hidden else [])
            elif is_hidden:
                first, last = int(element.get("min")), int(element.get("max"))
                layout.hidden_columns.append(range(first, last + 1))
            element.clear()
    return layout


def _shown(value: Any) -> str:
    if isinstance(value, Number):
        shown = as_shown(value.value, value.number_format)
        if isinstance(shown, str):
            return shown
        return f"{Decimal(f'{shown:.{_DIGITS_SHOWN}g}'):f}" if shown % 1 else str(int(shown))
    if isinstance(value, Day):
        return _day_shown(value.value, value.number_format)
    return str(value).upper() if isinstance(value, bool) else str(value)


def _day_shown(moment: datetime.datetime, number_format: str) -> str:
    """Write the parts of a date that its format shows, in an order that cannot be misread."""
    codes = re.sub(r'"[^"]*"|\[[^]]*\]|\\.', "", number_format).lower()
    if "y" not in codes and "d" not in codes:
        return f"{moment:%B}" if "mmm" in codes else f"{moment:%H:%M}"
    parts = {"d": moment.day, "m": f"{moment:%B}", "y": moment.year}
    day = " ".join(str(part) for code, part in parts.items() if code in codes)
    return f"{day} {moment:%H:%M}" if "h" in codes else day


def _check(size: int, name: str) -> None:
    if size > MAX_CHARACTERS:
        raise InputError(f"the sheet {name!r} has more than {MAX_CHARACTERS:,} characters")
