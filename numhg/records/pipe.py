"""JSON Lines from a pipe that stays open, each given as it comes. No line ends the stream."""

import io
import re
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from calc.errors import InputError
from numhg.records.fields import ReadOptions, Record, field_names
from numhg.records.formats.json_text import json_lines_rows
from numhg.records.reading import codec_of

_UNDECODED = re.compile("[\udc80-\udcff]")


def live_records(pipe: BinaryIO, fields: Sequence[str], options: ReadOptions) -> Iterator[Record]:
    lines = io.TextIOWrapper(pipe, codec_of(options), "surrogateescape", newline="\n")
    for number, line in enumerate(filter(str.strip, lines), 1):
        (row,) = json_lines_rows([line], number)
        columns, error = (row, None) if isinstance(row, dict) else (row.columns, row.reason)
        if _UNDECODED.search(line):
            columns = {"unread": _UNDECODED.sub("\ufffd", line.rstrip())}
            error = f"line {number} is not {options.encoding} text: name its --encoding"
        try:
            names = field_names(columns, fields, options)
        except InputError as refusal:
            names, error = {}, str(refusal)
        yield Record(number, columns, names, error)
