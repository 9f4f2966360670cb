"""Rows that a program holds in a list, read as a file's are."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

from calc.errors import InputError
from numhg.options import options_of
from numhg.records.fields import ReadOptions, Record
from numhg.records.formats.rows import Row
from numhg.records.reading import InputFile, open_source

Item = str | float | Mapping[str, Any] | None
Rows = str | Path | Iterable[Item]
"""A file's name, or its content: texts in place of lines, or dictionaries in place of rows."""


@dataclass(frozen=True)
class _Listed(InputFile):
    items: list[Any]

    @property
    def is_text(self) -> bool:
        return are_texts(self.items)

    def lines(self, expected: int | None = None) -> list[str]:
        """Return the items as texts. Unlike a file's last line, an empty last item is a row."""
        for number, item in enumerate(self.items, 1):
            if not isinstance(item, str | Real | None):
                raise InputError(f"row {number} of {self.name} must be text, not {item!r:.60}")
        return [Record(0, {"": item}, {"": ""}).get("") for item in self.items]

    def _rows(self, fields: Sequence[str]) -> Iterator[Row]:
        for number, item in enumerate(self.items, 1):
            if not isinstance(item, Mapping):
                raise InputError(f"row {number} is no dictionary, and others are")
            yield {str(name): value for name, value in item.items()}


def are_texts(items: Iterable[object]) -> bool:
    """Return whether a list stands for lines, and not for rows with columns."""
    return not any(isinstance(item, Mapping) for item in items)


def is_name(rows: object) -> bool:
    """Return whether an argument is a file's name."""
    return isinstance(rows, str | bytes | PathLike)


def as_list(rows: Any, name: str) -> list[Any]:
    """Convert an argument to a list, and refuse one that has no order."""
    if isinstance(rows, Mapping | set | frozenset) or not isinstance(rows, Iterable):
        raise InputError(f"{name} must be a file's name or a list, not {rows!r:.60}")
    return list(rows)


def open_rows_of(
    rows: Any, name: str, read: ReadOptions | None
) -> AbstractContextManager[InputFile]:
    """Open a file or a list for reading. `name` is what messages call a list."""
    if is_name(rows):
        return open_source(rows, read)
    return nullcontext(_Listed(Path(), name, options_of(ReadOptions, read), as_list(rows, name)))
