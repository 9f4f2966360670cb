"""Respelling a table's numbers with a decimal point, and with commas between groups of digits."""

import re
from decimal import Decimal

from calc.tables.grids import Row

_NUMBER = re.compile(r"\d(?:[\d.,]|[ '’](?=\d{3}(?!\d)))*\d")
_IS_A_FIGURE = re.compile(rf"[-−–+(\s$£€]*{_NUMBER.pattern}[\s)%$£€*]*")
_EXPONENT = re.compile(r"[-+]?\d(?:[.,]\d+)?E[-+]\d\d?")
_GROUPING = re.compile(r"[ '’]")


def _showing_its_decimal_mark(decimal: str, group: str) -> re.Pattern[str]:
    """Match the numbers that could not be read with the two marks the other way round."""
    grouped = rf"\d{{1,3}}(?:{group}\d{{3}})+"
    fraction = rf"{decimal}(?:\d\d?|\d{{4,}})"
    return re.compile(
        rf"[\d '’]+{fraction}|0{decimal}\d+|{grouped}(?:{decimal}\d+|{group}\d{{3}})",
    )


_WITH_A_COMMA = _showing_its_decimal_mark(",", r"\.")
_WITH_A_POINT = _showing_its_decimal_mark(r"\.", ",")
_SWAPPED = str.maketrans(".,", ",.")


def in_english_notation(rows: list[Row]) -> list[Row]:
    """Respell `12.500,5`, `12 500,5` and `1.25E+04`.

    `12.500` alone could be either twelve and a half or 12,500, so the table's other cells decide.
    """
    numbers = [
        number[0]
        for row in rows
        for cell in row
        if _IS_A_FIGURE.fullmatch(cell.text) and (number := _NUMBER.search(cell.text))
    ]
    has_decimal_commas = any(map(_WITH_A_COMMA.fullmatch, numbers))
    is_continental = has_decimal_commas and not any(map(_WITH_A_POINT.fullmatch, numbers))

    def respelled(number: re.Match[str]) -> str:
        swapped = number[0].translate(_SWAPPED) if is_continental else number[0]
        return _GROUPING.sub(",", swapped)

    def text_of(text: str) -> str:
        if _EXPONENT.fullmatch(text):
            return f"{Decimal(text.replace(',', '.')):,f}"
        return _NUMBER.sub(respelled, text) if _IS_A_FIGURE.fullmatch(text) else text

    return [[cell._replace(text=text_of(cell.text)) for cell in row] for row in rows]
