"""CSV and TSV, as a stream of rows."""

import csv
import itertools
import logging
from collections.abc import Iterable, Iterator
from typing import TextIO

from calc.errors import InputError
from numhg.records.cells import from_cell
from numhg.records.rows import TITLE_ROWS, HeaderScore, Row, under_header

log = logging.getLogger(__name__)
_DELIMITERS = ",;\t|"
_REMEDY = "put that cell in quotation marks, and double those inside it"


def delimited_rows(file: TextIO, score: HeaderScore, usual: str) -> Iterator[Row]:
    """`usual` is the delimiter to assume where the header has none."""
    csv.field_size_limit(2**31 - 1)
    top = list(itertools.islice(file, TITLE_ROWS))

    def cells(line: str, delimiter: str) -> list[str]:
        rows = csv.reader([line.rstrip("\r\n")], delimiter=delimiter, skipinitialspace=True)
        return next(rows, [])

    header, delimiter = max(
        itertools.product(top or [""], usual + _DELIMITERS),
        key=lambda pair: (score(cells(*pair)), pair[0] in top[:1] and len(cells(*pair))),
    )
    width, is_spaced = len(cells(header, delimiter)), f"{delimiter} " in header
    yield from under_header(_grid(itertools.chain(top, file), delimiter, width, is_spaced), score)


def _grid(lines: Iterable[str], delimiter: str, width: int, is_spaced: bool) -> Iterator[list[str]]:
    held: list[str] = []  # The lines of the row being read.

    def holding() -> Iterator[str]:
        for line in lines:
            held.append(line)
            yield line

    reader = csv.reader(holding(), delimiter=delimiter, skipinitialspace=is_spaced, strict=True)
    first = 1
    try:
        for row in reader:
            if len(held) > 1 and delimiter in "\t|" and _may_be_rows(held, row, delimiter, width):
                raise InputError(
                    f"a quotation mark that opens on line {first} closes on line "
                    f"{reader.line_num}, and would make one row of several: {_REMEDY}"
                )
            yield [from_cell(cell) for cell in row]
            first += len(held)
            held.clear()
    except csv.Error as error:
        raise InputError(
            f"line {first} has a stray or unclosed quotation mark ({error}): {_REMEDY}"
        ) from None


def _may_be_rows(lines: list[str], row: list[str], delimiter: str, width: int) -> bool:
    """Whether lines that read as one row also read as several, with their quotation marks as text.

    Prose has commas, but no tabs or bars, save to indent. Our own writer quotes all of such a row.
    """
    if width == 1:
        log.warning("The cell that begins %r spans %d lines.", row[0][:30], len(lines))
        return False
    quoted = delimiter.join('"' + cell.replace('"', '""') + '"' for cell in row)
    if len(row) == width and quoted == "".join(lines).rstrip("\r\n"):
        return False
    return any(delimiter in cell.replace("\n" + delimiter, "") for cell in row) and (
        sum(line.count(delimiter) == width - 1 for line in lines) > 1
    )
