"""JSON and JSON Lines, read and written so that a number keeps its spelling."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

import simplejson

from calc.errors import InputError
from numhg.records.formats.rows import BadRow, Row

_LONGEST_INTEGER = 4000  # Python converts no more than 4,300 digits, either way.
# Some readers split lines at these, a terminal obeys some, and UTF-8 has no half a surrogate pair.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


class SpelledNumber(simplejson.RawJSON):
    """A number whose spelling a float would change, such as `2.50`."""

    def __str__(self) -> str:
        return self.encoded_json


def _integer(digits: str) -> int | str:
    return int(digits) if len(digits) <= _LONGEST_INTEGER else digits


def _real(digits: str) -> float | SpelledNumber | str:
    if not math.isfinite(value := float(digits)):
        return digits
    return value if repr(value) == digits else SpelledNumber(digits)


# pandas writes an empty cell as NaN, which is not JSON.
from_json = json.JSONDecoder(
    parse_int=_integer, parse_float=_real, parse_constant=lambda _: None
).decode


def to_json(value: Any, indent: int | None = None) -> str:
    """Serialize a value. NaN becomes null, and dates and other such values become text."""
    text = simplejson.dumps(
        value,
        indent=indent,
        ensure_ascii=False,
        ignore_nan=True,
        namedtuple_as_object=False,
        default=str,
    )
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def json_rows(file: TextIO) -> Iterator[Row]:
    """Return the rows of a JSON file, which holds a list of objects or one object."""
    try:
        document = from_json(file.read())
    except (json.JSONDecodeError, RecursionError) as error:
        hint = (
            "; if it holds one object a line, name it .jsonl" if "Extra data" in str(error) else ""
        )
        raise InputError(f"it is not valid JSON: {error}{hint}") from None
    return map(_json_row, document if isinstance(document, list) else [document])


def json_lines_rows(file: Iterable[str], first: int = 1) -> Iterator[Row]:
    """Yield the rows of JSON Lines. `first` is the number of the first line."""
    for number, line in enumerate(file, first):
        try:
            if line.strip():
                yield _json_row(from_json(line.removeprefix("\ufeff")))
        except (ValueError, RecursionError) as error:
            yield BadRow({"unread": line.rstrip()}, f"line {number} is not valid JSON: {error}")


def _json_row(value: Any) -> Row:
    if not isinstance(value, dict):
        return BadRow(
            {"unread": value},
            "the row is not a JSON object; a list of rows belongs in a .json file",
        )
    return value
