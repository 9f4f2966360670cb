"""Rows that arrive one at a time, by a pipe or in a request. A bad one does not end the rest."""

import io
import re
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from calc.errors import InputError
from numhg.records.fields import ReadOptions, Record, field_names
from numhg.records.formats.json_text import json_lines_rows
from numhg.records.formats.rows import BadRow, Row
from numhg.records.reading import codec_of

_UNDECODED = re.compile("[\udc80-\udcff]")


def piped_rows(pipe: BinaryIO, options: ReadOptions) -> Iterator[Row]:
    """Yield each row of JSON Lines as soon as it arrives."""
    lines = io.TextIOWrapper(pipe, codec_of(options), "surrogateescape", newline="\n")
    for number, line in enumerate(filter(str.strip, lines), 1):
        if _UNDECODED.search(line):
            columns = {"unread": _UNDECODED.sub("\ufffd", line.rstrip())}
            yield BadRow(
                columns, f"line {number} is not {options.encoding} text: name its --encoding"
            )
        else:
            yield from json_lines_rows([line], number)


def record_of(number: int, row: Row, fields: Sequence[str], options: ReadOptions) -> Record:
    """Make a row's record. A fault in its columns fails only that row."""
    columns, error = (row, None) if isinstance(row, dict) else (row.columns, row.reason)
    try:
        return Record(number, columns, field_names(columns, fields, options), error)
    except InputError as refusal:
        return Record(number, columns, {}, str(refusal))
