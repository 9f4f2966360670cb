"""Finding the tables in a text, as grids of cells that keep their offsets.

A row is a line whose cells are separated by bars, tabs, commas or semicolons. Every file reader
writes its tables with bars, so this one module serves all formats.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from calc.preemption import preemption_point
from calc.rewriting import Piece
from calc.text.normalizing import collapse_spaces

Row = list[Piece]

_LINE = re.compile(r"[^\r\n]*\S[^\r\n]*")
_FIELDS = {
    "|": re.compile(r"(?:\\\||[^|])*"),
    "\t": re.compile(r"[^\t]*"),
    ",": re.compile(r'"(?:[^"]|"")*"(?=,|$)|[^,]*'),
    ";": re.compile(r'"(?:[^"]|"")*"(?=;|$)|[^;]*'),
}
_MARKDOWN_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
_PADDING = re.compile(r'\s*"?\s*(?:\*\*|__)?(.*?)(?:\*\*|__)?\s*"?\s*', re.DOTALL)
_QUOTED_OR_GROUPED = re.compile(r'"[^"]*"|(?<![\d,])\d{1,3}(?:,\d{3})+(?![\d,])')
_LONGEST_ROW = 20_000  # Characters.


class Grid(NamedTuple):
    """Rows of cells, which take up `text[start:end]`."""

    rows: list[Row]
    start: int
    end: int


def find_grids(text: str) -> Iterator[Grid]:
    """Yield each run of two or more lines that have the same delimiter and the same width."""
    lines, at = list(_LINE.finditer(text)), 0
    while at < len(lines):
        rows, end = _run_from(lines, at)
        if len(rows) > 1:
            yield Grid(rows, lines[at].start(), lines[end - 1].end())
        at = max(end, at + 1)


def _run_from(lines: list[re.Match[str]], first: int) -> tuple[list[Row], int]:
    """Return the rows that start at this line, and the index of the line after them."""
    rows: list[Row] = []
    delimiter, width = _delimiter_of(lines[first][0]), 0
    for at in range(first, len(lines)) if delimiter else ():
        preemption_point()
        if delimiter == "|" and "|" in lines[at][0] and _MARKDOWN_RULE.fullmatch(lines[at][0]):
            continue
        row = _cells(lines[at], delimiter)
        if len(row) > 1:
            width = width or len(row)
        is_across_the_table = len(row) == 1 and lines[at][0].lstrip().startswith("|")
        if len(row) != width and not is_across_the_table:
            return rows, at
        rows.append(row)
    return rows, len(lines) if rows else first


def _delimiter_of(line: str) -> str:
    """Return the line's delimiter, or nothing. In prose, a space follows a comma."""
    if len(line) > _LONGEST_ROW:
        return ""
    if "|" in line:
        return "|"
    if "\t" in line.strip() or line.count("\t") > 1:
        return "\t"
    bare = _QUOTED_OR_GROUPED.sub("", line)
    return next((mark for mark in ";," if mark in bare and f"{mark} " not in bare), "")


def _cells(line: re.Match[str], delimiter: str) -> Row:
    text, (at, end), row = line.string, line.span(), []
    if delimiter == "|" and line[0].lstrip().startswith("|"):
        at = text.index("|", at) + 1
        end = text.rindex("|", at, end) if text[at:end].rstrip().endswith("|") else end
    while at <= end and (field := _FIELDS[delimiter].match(text, at, end)):
        inner = _PADDING.fullmatch(text, *field.span())
        assert inner, "the pattern matches any text"
        row.append(Piece(collapse_spaces(inner[1].replace('""', '"')).text.strip(), *inner.span(1)))
        at = field.end() + 1
    return row
