"""A file as the sources of a draft: an article, a table of articles, or tables of data."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from calc.errors import InputError
from calc.text.table_rows import table_text
from numhg.records.articles import without_nul
from numhg.records.fields import SPREADSHEETS, ReadOptions, Record, columns_for
from numhg.records.formats.delimited import data_grid, delimited_rows
from numhg.records.formats.rows import Row, Warn
from numhg.records.pipe import record_of
from numhg.records.reading import InputFile, codec_of, ending_of, open_source

_FIELDS = ("news", "date")
# A column of data may be called "body" or "article" too, but it holds no sentence.
_PROSE = re.compile(r"""[a-z\d%][.!?]["'”’]?(?:\s+[A-Z]|\s*$)|(?:\S+\s+){9}|\d\S* [a-z]+ [a-z]""")


def read_source(path: Path, options: ReadOptions | None = None) -> list[dict[str, Any]]:
    """Read a file, or each file in a folder, as sources with `name`, `news`, `date` and `warnings`.

    A page, a document or a text file is one source, whose title is its first paragraph. A table
    with a column of articles is a source for each row. Any other CSV or TSV file, and each visible
    sheet of any other workbook, is one table of data.
    """
    with open_source(path, options) as source:
        return sources_in(source, source_files(source))


def source_files(source: InputFile) -> list[Path]:
    """List the files that hold sources. A folder may mix tables, pages and documents."""
    return [source.path] if source.is_dataset else source.readable_files


def sources_in(source: InputFile, files: Sequence[Path]) -> list[dict[str, Any]]:
    """Read the given files of an opened file or folder, as `read_source` does."""
    if not files:
        raise InputError(f"{source.name} holds no file that can be read")
    is_a_folder = source.path.is_dir()
    named = ((path, path.name if is_a_folder else Path(source.name).name) for path in files)
    return [one for path, name in named for one in _in_file(replace(source, path=path, name=name))]


def _in_file(file: InputFile) -> list[dict[str, Any]]:
    ending = ending_of(file.path, file.options)
    if ending in SPREADSHEETS and not file.is_dataset:
        with file.named_errors():
            return spreadsheet_sources(file.path.read_bytes(), file.name, ending, file.options)
    records = list(file.records(["news"], ["date", "headline"] if file.is_page else ["date"]))
    return list(_of_records(records, file.name))


def spreadsheet_sources(
    content: bytes, name: str, ending: str, options: ReadOptions
) -> list[dict[str, Any]]:
    """Read the bytes of a file whose `ending` is one of `SPREADSHEETS`, as `read_source` does."""
    warnings: list[str] = []
    is_a_workbook = ending in (".xlsx", ".xlsm")
    text = "" if is_a_workbook else without_nul(content.decode(codec_of(options)))
    usual = "\t" if ending == ".tsv" else ","
    has_column = False

    def score(cells: Sequence[str]) -> int:
        nonlocal has_column
        columns = columns_for((cell for cell in cells if len(cell) < 200), _FIELDS, options)
        has_column |= "news" in columns
        return 2 * ("news" in columns) + ("date" in columns)

    if is_a_workbook:
        from numhg.records.formats.workbooks import excel_rows

        rows = excel_rows(io.BytesIO(content), name, score, warnings.append)
    else:
        rows = delimited_rows(io.StringIO(text, newline=""), score, warnings.append, usual)
    try:
        records = _article_records(rows, options)
    except InputError:
        if has_column:
            raise
        records = []  # A table of data need not have a header of distinct names.
    if records:
        notes = tuple(dict.fromkeys(warnings))
        return list(_of_records([replace(r, warnings=notes) for r in records], name))
    warnings.clear()
    if column := options.column_for("news"):
        warnings.append(f"it has no column {column!r}, so it is read as a table of data")
    if is_a_workbook:
        sources = _sheet_sources(content, name, warnings.append)
    else:
        table = table_text(data_grid(text, usual, warnings.append))
        sources = [_source(name, table, None, ())] if table else []
    if not sources:
        raise InputError("it has no rows")
    return [one | {"warnings": (*dict.fromkeys(warnings), *one["warnings"])} for one in sources]


def _article_records(rows: Iterable[Row], options: ReadOptions) -> list[Record]:
    """Return the rows of a table that has a column of articles, and none for a table of data."""
    records = []
    for number, row in enumerate(rows, 1):
        record = record_of(number, row, _FIELDS, options)
        if not columns_for(record.columns, ["news"], options):
            return []
        records.append(record)
    holds_articles = options.column_for("news") or any(
        _PROSE.search(str(record.columns[column]))
        for record in records
        for column in columns_for(record.columns, ["news"], options)["news"]
    )
    return records if holds_articles else []


def _sheet_sources(content: bytes, name: str, warn: Warn) -> list[dict[str, Any]]:
    from numhg.records.formats.data_tables import data_sheets

    sheets = data_sheets(io.BytesIO(content), warn)
    return [
        _source(f"{name}, {sheet.name}" if sheets[1:] else name, sheet.text, None, sheet.warnings)
        for sheet in sheets
    ]


def _of_records(records: Sequence[Record], name: str) -> Iterator[dict[str, Any]]:
    for record in records:
        label = name if len(records) == 1 else f"{name}, row {record.number}"
        try:
            news = with_title(record.get("headline"), record.require("news"))
        except InputError as error:
            raise InputError(f"{label}: {error}") from None
        yield _source(label, news, record.value("date"), record.warnings)


def with_title(title: str | None, text: str) -> str:
    """Put a title above a text as its first paragraph, unless it is there already as a caption."""
    return text if not title or text.startswith(f"{title}\n\n") else f"{title}\n\n{text}"


def _source(name: str, news: str, date: object, warnings: Sequence[str]) -> dict[str, Any]:
    return {"name": name, "news": news, "date": date, "warnings": tuple(warnings)}
