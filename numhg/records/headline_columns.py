"""Rows with a headline in each of several columns, as a record for each headline."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from numhg.records.fields import ReadOptions, Record, field_of, is_column

CHECKED = "headline column"


def for_first_headline(options: ReadOptions) -> ReadOptions:
    named = options.columns_named("headline")
    return options.with_column("headline", named[0]) if named else options


def each_headline(record: Record, named: Sequence[str]) -> Iterator[Record]:
    """Each says which column it is of, and has its `headline` too where no column is so called."""
    if len(named) < 2:
        yield record
        return
    has_headline = any(field_of(column) == "headline" for column in record.columns)
    for name in named:
        column = next((column for column in record.columns if is_column(column, name)), name)
        added = {} if has_headline else {"headline": record.columns.get(column)}
        columns = record.columns | added | {CHECKED: column}
        yield replace(record, columns=columns, names={**record.names, "headline": column})
