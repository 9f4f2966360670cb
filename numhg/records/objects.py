"""JSON and JSON Lines, as a stream of rows."""

import json
import math
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from calc.errors import InputError
from numhg.records.rows import BadRow, Row

_LONGEST_INTEGER = 4000  # Python converts no more than 4,300 digits, either way.


def _integer(digits: str) -> int | str:
    return int(digits) if len(digits) <= _LONGEST_INTEGER else digits


def _real(digits: str) -> float | str:
    return value if math.isfinite(value := float(digits)) else digits


# pandas writes an empty cell as NaN, which is not JSON.
_decode = json.JSONDecoder(
    parse_int=_integer, parse_float=_real, parse_constant=lambda _: None
).decode


def json_rows(file: TextIO) -> Iterator[Row]:
    try:
        document = _decode(file.read())
    except (json.JSONDecodeError, RecursionError) as error:
        hint = (
            "; if it holds one object a line, name it .jsonl" if "Extra data" in str(error) else ""
        )
        raise InputError(f"it is not valid JSON: {error}{hint}") from None
    return map(_json_row, document if isinstance(document, list) else [document])


def json_lines_rows(file: Iterable[str], first: int = 1) -> Iterator[Row]:
    for number, line in enumerate(file, first):
        try:
            if line.strip():
                yield _json_row(_decode(line.removeprefix("\ufeff")))
        except (ValueError, RecursionError) as error:
            yield BadRow({"unread": line.rstrip()}, f"line {number} is not valid JSON: {error}")


def _json_row(value: Any) -> Row:
    if not isinstance(value, dict):
        return BadRow(
            {"unread": value},
            "the row is not a JSON object; a list of rows belongs in a .json file",
        )
    return value
