"""Sorting out the arguments of `score` and `audit`: files or lists, and whose column is whose."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from calc.errors import InputError
from numhg.metrics.gold import RESULT
from numhg.options import options_of, path_of
from numhg.records.fields import SUFFIXES, ReadOptions, field_of, is_column
from numhg.records.python_lists import Item, Rows, are_texts, as_list, is_name, open_rows_of
from numhg.records.reading import ending_of

Systems = Rows | Iterable[Rows] | Mapping[str, Rows]
"""One system's predictions, or several's, in order or by name."""


@dataclass(frozen=True)
class System:
    """Predictions that are yet to be read."""

    rows: Path | list[Item]
    name: str
    label: str | None = None

    @property
    def is_text(self) -> bool:
        """Whether the predictions are bare texts, and not rows with columns."""
        if isinstance(self.rows, Path):
            return ending_of(self.rows) == ".txt"
        return are_texts(self.rows)


def systems_of(predictions: Systems) -> list[System]:
    """Split the argument into systems. A flat list is one system, unless it has files' names."""
    if isinstance(predictions, Mapping):
        return [system_of(rows, str(name), str(name)) for name, rows in predictions.items()]
    if is_name(predictions):
        return [system_of(predictions, "")]
    items = as_list(predictions, "the predictions")
    is_nested = any(isinstance(i, Iterable) and not isinstance(i, str | Mapping) for i in items)
    if not items or is_nested or _are_files(items):
        return [system_of(rows, f"system {number}") for number, rows in enumerate(items, 1)]
    return [System(items, "predictions")]


def system_of(rows: Any, unnamed: str, label: str | None = None) -> System:
    """Describe one file or list. `unnamed` is what messages call a list."""
    if is_name(rows):
        return System(path_of(rows), str(rows), label)
    return System(as_list(rows, unnamed), unnamed, label)


def _are_files(items: Sequence[object]) -> bool:
    """Return whether texts are files' names, so that a misspelt one is not scored as a headline."""
    if any(isinstance(item, PathLike) for item in items):
        return True
    texts = [item for item in items if isinstance(item, str)]
    named = [text for text in texts if ending_of(text) in SUFFIXES]
    existing = list(filter(os.path.exists, texts))  # Unlike Path's, it takes a text of any length.
    are_all = all(item in named or item in existing or item == "-" for item in items)
    return are_all or bool(set(named) & set(existing))


def options_for_gold(
    gold: System, systems: Sequence[System], read: ReadOptions | None
) -> ReadOptions | None:
    """Return the gold's read options. `--column ans=prediction` may apply to predictions alone."""
    read = read and options_of(ReadOptions, read)
    named = {name: column for name in RESULT.values() if (column := read and read.column_for(name))}
    if not (read and named and (header := _header(gold, read))):
        return read
    theirs = {column for system in systems for column in _header(system, read)}
    is_the_same = any(_is_the_same(gold.rows, system.rows) for system in systems)
    columns = dict(read.columns)
    for name, column in named.items():
        others = [c for c in header if field_of(c) == name and not is_column(c, column)]
        is_plain = field_of(column) != name and any(is_column(c, name) for c in others)
        if (is_the_same and others) or (is_plain and any(is_column(c, column) for c in theirs)):
            columns = {f: c for f, c in columns.items() if field_of(f) != name} | {name: others[0]}
        elif is_the_same:
            raise InputError(
                f"the column {column!r} of {gold.name} would be scored against itself: "
                f"name the gold column {name!r}"
            )
    return replace(read, columns=columns)


def _is_the_same(gold: Path | list[Item], other: Path | list[Item]) -> bool:
    if isinstance(gold, Path) and isinstance(other, Path):
        return other.exists() and other.samefile(gold)
    return gold == other


def _header(system: System, read: ReadOptions) -> list[str]:
    is_pipe = isinstance(system.rows, Path) and not system.rows.is_file()
    if is_pipe or system.is_text:  # A pipe can be read only once.
        return []
    with open_rows_of(system.rows, system.name, read) as source:
        records = source.records((), tuple(filter(read.column_for, RESULT.values())))
        return list(dict.fromkeys(column for record in records for column in record.columns))
