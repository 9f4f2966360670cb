"""Gold rows, read for `score` and `audit`."""

import hashlib
import json
import re
from dataclasses import dataclass, replace
from typing import get_args

from calc.arguments import check_choice
from calc.errors import InputError
from calc.intake import Day
from numhg.metrics.numerals import official_numerals
from numhg.options import ScoredTask
from numhg.records.fields import ReadOptions, Record
from numhg.records.python_lists import Rows, is_name, open_rows_of

_FIELDS = ("news", "headline", "masked headline", "calculation", "ans")
RESULT = {"blank": "ans", "generate": "headline"}


@dataclass(frozen=True)
class GoldRow:
    """One row's gold result, with its article and its formula where those are known."""

    text: str
    """The gold answer, or the gold headline."""
    numeral: str
    formula: str = ""
    is_copy: bool | None = None
    article: str = ""
    masked_headline: str = ""
    date: Day = None


@dataclass(frozen=True)
class Gold:
    """The gold rows of one task, and where their numerals came from."""

    name: str
    task: ScoredTask
    rows: list[GoldRow]
    numerals_from: str

    def digest(self) -> str:
        """Return a digest of the gold results, for a score's signature."""
        return _digest([(row.text, row.numeral, row.is_copy) for row in self.rows])

    def digest_of_articles(self) -> str:
        """Return a digest of the articles and their dates."""
        return _digest([(row.article, str(row.date or "")) for row in self.rows])


def _digest(values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:12]


def read_gold(
    gold: Rows,
    task: ScoredTask | None = None,
    operations: Rows | None = None,
    read: ReadOptions | None = None,
) -> Gold:
    """Read the gold. For headlines, `operations` is the blank task's file, with gold numerals."""
    if task is not None:
        check_choice("task", task, get_args(ScoredTask))
    with open_rows_of(gold, "the gold", read) as source:
        if source.is_text:
            task = task or "generate"
            records = _records_of(source.lines(0), RESULT[task])
        else:
            records = list(source.records((), _FIELDS))
    if not records:
        raise InputError(f"{source.name} has no rows")
    task = task or _task_of(records, source.name)
    rows = [_gold_row(record, task, source.name) for record in records]
    if task == "generate" and operations is not None:
        blanks = read_gold(operations, "blank", read=read)
        return Gold(source.name, task, _joined(rows, blanks), "operations")
    if task == "blank" or all(row.numeral for row in rows):
        return Gold(source.name, task, rows, "ans")
    firsts = [
        replace(row, numeral="".join(official_numerals(row.text)[:1]), is_copy=None) for row in rows
    ]
    return Gold(source.name, task, firsts, "first-in-headline")


def read_articles(articles: Rows, read: ReadOptions | None) -> Gold:
    """Read rows that need only an article. A text file holds one a line."""
    if read:  # Any other named column is the predictions' or the gold's.
        columns = {name: read.column_for(name) for name in ("news", "date")}
        read = replace(read, columns={name: c for name, c in columns.items() if c})
    with open_rows_of(articles, "the articles", read) as source:
        if source.is_text:
            records = _records_of(source.lines(0), "news")
        else:
            records = list(source.records(["news"], ["date"]))
    if not records:
        raise InputError(f"{source.name} has no rows")
    rows = []
    for record in records:
        try:
            rows.append(GoldRow("", "", article=record.require("news"), date=record.value("date")))
        except InputError as error:
            raise InputError(f"{source.name}, row {record.number}: {error}") from None
    return Gold(source.name, "generate", rows, "")


def _records_of(lines: list[str], name: str) -> list[Record]:
    return [Record(number, {name: line}, {name: name}) for number, line in enumerate(lines, 1)]


def with_official_numerals(
    gold: Gold, numerals: Rows, types: Rows, read: ReadOptions | None
) -> Gold:
    """Take gold numerals and their types from the official scorer's two files."""
    values = lines_for(gold, numerals, "the list of numerals", read)
    kinds = lines_for(gold, types, "the list of types", read)
    if bad := next((i for i, kind in enumerate(kinds, 1) if not kind.isdecimal()), None):
        name = types if is_name(types) else "the types"
        raise InputError(f"line {bad} of {name} is {kinds[bad - 1]!r}: a type is 0 for copy, or 1")
    rows = [
        replace(row, numeral=value, is_copy=int(kind) == 0)
        for row, value, kind in zip(gold.rows, values, kinds, strict=True)
    ]
    return Gold(gold.name, gold.task, rows, "official-files")


def _task_of(records: list[Record], name: str) -> ScoredTask:
    present = {field for record in records for field in record.names}
    if {"ans", "headline"} <= present:
        raise InputError(
            f"{name} has gold for both tasks: choose with --task blank or --task generate"
        )
    if not {"ans", "headline"} & present:
        raise InputError(f"{name} has no gold: it needs the column 'ans' or 'headline'")
    return "blank" if "ans" in present else "generate"


def _gold_row(record: Record, task: ScoredTask, name: str) -> GoldRow:
    try:
        text, formula = record.require(RESULT[task]).strip(), record.get("calculation").strip()
        is_copy = bool(re.fullmatch(r"Copy\s*\([^()]*\)", formula)) if formula else None
        context = (record.get("news"), record.get("masked headline"))
        return GoldRow(text, record.get("ans").strip(), formula, is_copy, *context)
    except InputError as error:
        raise InputError(f"{name}, row {record.number}: {error}") from None


def _joined(rows: list[GoldRow], blanks: Gold) -> list[GoldRow]:
    first = {" ".join(row.article.split()): row for row in reversed(blanks.rows) if row.article}
    joined = []
    for number, row in enumerate(rows, 1):
        if (blank := first.get(" ".join(row.article.split()))) is None:
            raise InputError(f"the article of gold row {number} is not in {blanks.name}")
        joined.append(
            replace(row, numeral=blank.numeral, formula=blank.formula, is_copy=blank.is_copy)
        )
    return joined


def lines_for(gold: Gold, rows: Rows, name: str, read: ReadOptions | None) -> list[str]:
    """Read a file or list that has one line for each gold row."""
    with open_rows_of(rows, name, read) as source:
        lines = [line.strip() for line in source.lines(len(gold.rows))]
    check_count(source.name, len(lines), gold)
    return lines


def check_count(name: str, count: int, gold: Gold) -> None:
    """Refuse a file whose number of rows is not the gold's."""
    if count != len(gold.rows):
        raise InputError(f"{name} has {count} rows, but {gold.name} has {len(gold.rows)}")
