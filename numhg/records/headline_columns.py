"""Columns that hold several headlines: a row's `hypotheses`, or more than one headline column."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from calc.errors import InputError
from numhg.records.fields import ReadOptions, Record, field_of, is_column

CHECKED = "headline column"


def for_first_headline(options: ReadOptions) -> ReadOptions:
    """Return the options with only the first of the named headline columns."""
    named = options.columns_named("headline")
    return options.with_column("headline", named[0]) if named else options


def each_headline(record: Record, named: Sequence[str]) -> Iterator[Record]:
    """Yield a record for each headline column, which says what column it is for."""
    if len(named) < 2:
        yield record
        return
    has_headline = any(field_of(column) == "headline" for column in record.columns)
    for name in named:
        column = next((column for column in record.columns if is_column(column, name)), name)
        added = {} if has_headline else {"headline": record.columns.get(column)}
        columns = record.columns | added | {CHECKED: column}
        yield replace(record, columns=columns, names={**record.names, "headline": column})


def listed_hypotheses(value: Any) -> list[Any]:
    """Return the items of a row's `hypotheses`. In a table, the list is JSON."""
    if isinstance(value, str) and value.strip():
        try:
            value = json.loads(value)
        except ValueError:
            raise InputError('\'hypotheses\' must be a JSON list, such as ["one", "two"]') from None
    elif value is None or isinstance(value, str):
        return []
    if not isinstance(value, list | tuple):
        raise InputError(f"'hypotheses' must be a list, not {type(value).__name__}")
    return list(value)
