"""Reading CSV and TSV as a stream of rows, and keeping a cell's text from becoming a formula."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TextIO

from calc.errors import InputError
from numhg.records.formats.json_text import to_json
from numhg.records.formats.rows import TITLE_ROWS, HeaderScore, Row, Warn, under_header

_DELIMITERS = ",;\t|"
# Prose has a space or a quotation mark after a comma, save in a figure. Its tabs only indent.
_UNLIKE_PROSE = {
    ",": r"""(?<!\d),[^\s"'”’]|,(?!\d{3}(?!\d))[^\s"'”’]""",
    ";": r"""(?m)^[^&\n]*;[^\s"'”’]""",
    "\t": r"(?<!\n)\t",
    "|": r"(?<!\n)\|",
}
_REMEDY = "put that cell in quotation marks, and double those inside it"


def delimited_rows(file: TextIO, score: HeaderScore, warn: Warn, usual: str) -> Iterator[Row]:
    """Yield the rows. `usual` is the delimiter to assume if the header has none."""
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
    grid = _grid(itertools.chain(top, file), delimiter, width, is_spaced, warn)
    yield from under_header(grid, score)


def data_grid(text: str, usual: str, warn: Warn) -> list[list[str]]:
    """Read a table of data, which has no known column by which to find its delimiter."""
    csv.field_size_limit(2**31 - 1)
    lines = list(io.StringIO(text, newline=""))
    stated = re.fullmatch(r"sep=([,;\t|])\s*", lines[0]) if lines else None  # Excel's own line.
    if stated:
        lines[0] = "\n"

    def agreement(delimiter: str) -> tuple[int, int]:
        """Count the lines that have the commonest width, and give that width."""
        top = itertools.islice(filter(str.strip, lines), 5 * TITLE_ROWS)
        rows = (
            next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in top
        )
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 1))

    # Commas come last, since the cells of any other kind of table may hold them.
    candidates = stated[1] if stated else "\t;|,"
    delimiter = max(candidates, key=lambda one: agreement(one)[0] * (1 + (one == usual == "\t")))
    width = agreement(delimiter)[1]
    is_spaced = delimiter != "\t" and any(f'{delimiter} "' in line for line in lines)
    rows = list(_grid(lines, delimiter, width, is_spaced, warn))
    header = next((row for row in rows if len(row) > 1), [])
    if ragged := next((row for row in rows if any(row[max(len(header), 1) :])), None):
        warn(
            f"the row that begins {ragged[0][:30]!r} has more cells than the first, so its figures "
            "may be in the wrong columns: is a quotation mark missing?"
        )
    return rows


def _grid(
    lines: Iterable[str], delimiter: str, width: int, is_spaced: bool, warn: Warn
) -> Iterator[list[str]]:
    row_lines: list[str] = []  # The lines of the row being read.

    def recording() -> Iterator[str]:
        for line in lines:
            row_lines.append(line)
            yield line

    reader = csv.reader(recording(), delimiter=delimiter, skipinitialspace=is_spaced, strict=True)
    first = 1
    try:
        for row in reader:
            if len(row_lines) > 1 and width == 1:
                warn(f"The cell that begins {row[0][:30]!r} spans {len(row_lines)} lines.")
            elif len(row_lines) > 1 and _may_be_rows(row_lines, row, delimiter, width, is_spaced):
                raise InputError(
                    f"a quotation mark that opens on line {first} closes on line "
                    f"{reader.line_num}, and would make one row of several: {_REMEDY}"
                )
            yield [from_cell(cell) for cell in row]
            first += len(row_lines)
            row_lines.clear()
    except csv.Error as error:
        raise InputError(
            f"line {first} has a stray or unclosed quotation mark ({error}): {_REMEDY}"
        ) from None


def could_be_misread(cells: Sequence[str], delimiter: str) -> bool:
    """Return whether a row has a line break, and a delimiter such as prose would not have."""
    has_break = any("\n" in cell or "\r" in cell for cell in cells)
    return has_break and any(re.search(_UNLIKE_PROSE[delimiter], cell) for cell in cells)


def _may_be_rows(
    lines: list[str], row: list[str], delimiter: str, width: int, is_spaced: bool
) -> bool:
    """Return whether lines that parse as one row would be several if the quotes were text.

    numhg's own writer quotes every cell of such a row, which settles the question.
    """
    quoted = delimiter.join('"' + cell.replace('"', '""') + '"' for cell in row)
    if len(row) == width and quoted == "".join(lines).rstrip("\r\n"):
        return False

    def is_a_row(line: str) -> bool:
        unspaced = line.count(delimiter) - line.count(f"{delimiter} ")
        return width - 1 in (line.count(delimiter), unspaced)

    filled, rows = list(filter(str.strip, lines)), list(filter(is_a_row, lines))
    is_inside = any(re.search(rf"{re.escape(delimiter)}[^\r\n]", cell) for cell in row)
    if (is_spaced or len(row) != width) and is_inside and len(rows) == len(filled) > 1:
        return True
    return could_be_misread(row, delimiter) and len(rows) > max(1, len(filled) / 2)


_ACTIVE = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
_NUMBER = re.compile(r"'*[-+]?\d[\d,]*(?:\.\d+)?")


def to_cell(value: Any) -> str:
    """Convert a value to a cell, with an apostrophe before anything a spreadsheet would run."""
    if isinstance(value, list | tuple | dict):
        value = to_json(value)
    text = "" if value is None else str(value)
    return "'" + text if _needs_guard(text) else text


def from_cell(text: str) -> str:
    """Remove the apostrophe that `to_cell` adds."""
    return text[1:] if text.startswith("'") and _needs_guard(text) else text


def _needs_guard(text: str) -> bool:
    return bool(_ACTIVE.match(text)) and not _NUMBER.fullmatch(text)
