"""Each file format, as a stream of rows. A row that cannot be read is a `BadRow`."""

import csv
import itertools
import json
import math
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from calc.errors import InputError
from numhg.records.cells import from_cell

_TITLE_ROWS = 20
_DELIMITERS = ",;\t|"


@dataclass(frozen=True)
class BadRow:
    columns: dict[str, Any]
    reason: str


Row = dict[str, Any] | BadRow
# How many of the wanted fields a row of cells names. The header is the row that names the most.
HeaderScore = Callable[[Sequence[str]], int]


def json_rows(file: TextIO) -> Iterator[Row]:
    try:
        document = json.load(file)
    except (json.JSONDecodeError, RecursionError) as error:
        hint = (
            "; if it holds one object a line, name it .jsonl" if "Extra data" in str(error) else ""
        )
        raise InputError(f"it is not valid JSON: {error}{hint}") from None
    return map(_json_row, document if isinstance(document, list) else [document])


def json_lines_rows(file: TextIO) -> Iterator[Row]:
    for number, line in enumerate(file, 1):
        try:
            if line.strip():
                yield _json_row(json.loads(line))
        except (ValueError, RecursionError) as error:
            yield BadRow({"unread": line.rstrip()}, f"line {number} is not valid JSON: {error}")


def _json_row(value: Any) -> Row:
    if not isinstance(value, dict):
        return BadRow(
            {"unread": value},
            "the row is not a JSON object; a list of rows belongs in a .json file",
        )
    return _plain(value)


def _plain(row: dict[str, Any]) -> dict[str, Any]:
    """pandas writes an empty cell as NaN."""
    return {k: None if isinstance(v, float) and math.isnan(v) else v for k, v in row.items()}


def delimited_rows(file: TextIO, score: HeaderScore) -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)
    top = list(itertools.islice(file, _TITLE_ROWS))

    def cells(line: str, delimiter: str) -> list[str]:
        rows = csv.reader([line.rstrip("\r\n")], delimiter=delimiter, skipinitialspace=True)
        return next(rows, [])

    header, delimiter = max(
        itertools.product(top or [""], _DELIMITERS),
        key=lambda pair: (score(cells(*pair)), pair[0] in top[:1] and len(cells(*pair))),
    )
    reader = csv.reader(
        itertools.chain(top, file),
        delimiter=delimiter,
        skipinitialspace=f"{delimiter} " in header,
        strict=True,
    )
    try:
        yield from _under_header(([from_cell(cell) for cell in row] for row in reader), score)
    except csv.Error as error:
        raise InputError(
            f"line {reader.line_num} has a stray or unclosed quotation mark ({error}): put that "
            "cell in quotation marks, and double those inside it"
        ) from None


def excel_rows(path: Path, score: HeaderScore) -> Iterator[Row]:
    """The first sheet whose header names the most fields."""
    import openpyxl

    def fit(sheet: Any) -> int:
        top = sheet.iter_rows(max_row=_TITLE_ROWS, values_only=True)
        return max((score([str(cell or "") for cell in row]) for row in top), default=0)

    try:
        workbook = openpyxl.load_workbook(path, read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError) as error:
        raise InputError(f"it is not an Excel workbook: {error}") from None
    try:
        sheet = max(workbook.worksheets, key=fit)
        yield from _under_header(sheet.iter_rows(values_only=True), score)
    finally:
        workbook.close()


def parquet_rows(path: Path) -> Iterator[Row]:
    import pyarrow.parquet

    try:
        for batch in pyarrow.parquet.ParquetFile(path).iter_batches(1024):
            yield from map(_plain, batch.to_pylist())
    except pyarrow.ArrowException as error:
        raise InputError(f"it is not a Parquet file: {error}") from None


def dataset_rows(path: Path) -> Iterator[Row]:
    import datasets

    saved = datasets.load_from_disk(str(path))
    if isinstance(saved, datasets.DatasetDict):
        if len(saved) != 1:
            raise InputError(f"it holds the splits {', '.join(map(str, saved))}: give one's folder")
        (saved,) = saved.values()
    return map(_plain, saved)


def _under_header(table: Iterable[Sequence[Any]], score: HeaderScore) -> Iterator[Row]:
    """Rows as dictionaries. Titles above the header, and empty rows, are passed over."""
    filled = (row for row in table if any(_is_filled(cell) for cell in row))
    top = list(itertools.islice(filled, _TITLE_ROWS))
    if not top:
        return
    names = [["" if cell is None else str(cell) for cell in row] for row in top]
    at = max(range(len(top)), key=lambda index: score(names[index]))
    header = names[at]
    if repeated := next((name for name in header if name and header.count(name) > 1), None):
        raise InputError(f"it has two columns named {repeated!r}")
    for cells in itertools.chain(top[at + 1 :], filled):
        if list(cells) == list(top[at]):
            continue  # The header again, as when files are joined end to end.
        if list(cells) == ["```"]:
            continue  # The end of a block that was copied from Markdown.
        pairs = enumerate(itertools.zip_longest(header, cells), 1)
        row = {name or f"column {i}": cell for i, (name, cell) in pairs if name or _is_filled(cell)}
        if any(_is_filled(cell) for cell in cells[len(header) :]):
            yield BadRow(
                row, "the row has more cells than the header: is a quotation mark missing?"
            )
        else:
            yield row


def _is_filled(cell: Any) -> bool:
    return cell is not None and bool(str(cell).strip())
