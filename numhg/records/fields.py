"""The fields that numhg knows, and the column names under which files hold them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from calc.errors import InputError
from numhg.records.formats.json_text import SpelledNumber

SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xlsm")
TABLES = (".json", ".jsonl", ".ndjson", *SPREADSHEETS, ".parquet")
DOCUMENTS = (".docx", ".pdf")
PAGES = (".html", ".htm", ".md", ".markdown", *DOCUMENTS)
"""Files that hold one article each."""
SUFFIXES = (*TABLES, ".txt", *PAGES)
_ALIASES = {
    "news": ("text", "article", "body", "content", "document", "story"),
    "headline": ("summary", "title"),
    "masked headline": ("cloze", "masked"),
    "calculation": ("cloze_annotation", "formula"),
    "ans": ("cloze_gt", "answer"),
    "date": (),
    "verdict": (),
    "numerals": (),
    "hypotheses": (),
    "error": (),
    "number": (),
    "supported": (),
}
_ONLY_BY_NAME = ("number",)  # A column called so is as likely to number the rows.


def _key(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff]+", "", name).casefold()


_FIELD_OF = {_key(name): known for known, names in _ALIASES.items() for name in (known, *names)}


def is_column(column: str, name: str) -> bool:
    """Return whether two column names match, ignoring case, spaces and punctuation."""
    return _key(column) == _key(name)


def field_of(column: str) -> str | None:
    """Return the field that a column holds, judging by its name alone."""
    return None if (name := _FIELD_OF.get(_key(column))) in _ONLY_BY_NAME else name


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read an input file."""

    encoding: str = "utf-8"
    columns: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    """Field to column, for columns with unusual names: `{"news": "body_text"}`.

    For a `Verifier`, `headline` may have a list of columns, and each is checked.
    """
    lines: bool = False
    """A text file holds one article a line, and not one in all."""
    format: str | None = None
    """The input's format, by its usual ending, where its name does not say: `jsonl`."""

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding)
        except (LookupError, TypeError):
            raise InputError(f"there is no encoding {self.encoding!r}") from None
        if self.format is not None and self.ending not in SUFFIXES:
            known = ", ".join(suffix[1:] for suffix in SUFFIXES)
            raise InputError(f"there is no format {self.format!r}; the formats are {known}")
        for name in self.columns:
            if _key(name) not in _FIELD_OF:
                raise InputError(
                    f"there is no field {name!r}; the fields are {', '.join(_ALIASES)}"
                )
        for name in _ALIASES.keys() - {"headline"}:
            self.column_for(name)  # It refuses several.

    @property
    def ending(self) -> str | None:
        """The file ending that `format` stands for, such as `.jsonl`."""
        return self.format and "." + self.format.lower().removeprefix(".")

    def column_for(self, name: str) -> str | None:
        """Return the column that `columns` names for a field, and refuse several."""
        if len(named := self.columns_named(name)) > 1:
            raise InputError(
                f"the columns {named[0]!r} and {named[1]!r} are both named for {name!r}: give one. "
                "Only verify takes several, for 'headline'"
            )
        return named[0] if named else None

    def columns_named(self, name: str) -> list[str]:
        """Return every column that `columns` names for a field."""
        named = (c for given, c in self.columns.items() if _FIELD_OF[_key(given)] == name)
        flat = (column for c in named for column in ([c] if isinstance(c, str) else c))
        return list({_key(column): column for column in flat}.values())

    def with_column(self, name: str, column: str) -> "ReadOptions":
        """Return these options with one column named for a field."""
        others = {given: c for given, c in self.columns.items() if _FIELD_OF[_key(given)] != name}
        return replace(self, columns=others | {name: column})


def columns_from(typed: list[str]) -> dict[str, str | list[str]]:
    """Parse the values of `--column` into `ReadOptions.columns`."""
    if bad := [column for column in typed if "=" not in column]:
        raise InputError(f"--column takes FIELD=NAME, such as news=body, not {bad[0]!r}")
    named: dict[str, list[str]] = {}
    for name, column in (pair.split("=", 1) for pair in typed):
        named.setdefault(name, []).append(column)
    return {name: columns if columns[1:] else columns[0] for name, columns in named.items()}


@dataclass(frozen=True)
class Record:
    """One row, with all its columns as they were read. `number` counts rows from 1."""

    number: int
    columns: dict[str, Any]
    names: Mapping[str, str]
    """The column of each field that was asked for and is present."""
    error: str | None = None
    warnings: tuple[str, ...] = ()
    """What the user should know of how the row's file was read."""

    def value(self, name: str) -> Any:
        """Return a field's value, or None if the row lacks it."""
        value = self.columns.get(self.names[name]) if name in self.names else None
        return str(value) if isinstance(value, SpelledNumber) else value

    def get(self, name: str) -> str:
        """Return a field as text. An answer that a spreadsheet made into 3.0 becomes `3` again."""
        value = self.value(name)
        if isinstance(value, list | dict):
            raise InputError(
                f"{self.names[name]!r} holds a {type(value).__name__}, and text is needed"
            )
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        return "" if value is None else str(value)

    def require(self, name: str) -> str:
        """Return a field as text, and refuse a bad row or an empty value."""
        if self.error:
            raise InputError(self.error)
        if not (text := self.get(name)).strip():
            raise InputError(f"{self.names.get(name, name)!r} is empty or missing")
        return text


def columns_for(
    header: Iterable[str], fields: Sequence[str], options: ReadOptions
) -> dict[str, list[str]]:
    """Return the columns that could hold each field. A named column overrides every alias."""
    named = {name: _key(column) for name in _ALIASES if (column := options.column_for(name))}
    holds = {k: f for k, f in _FIELD_OF.items() if f not in named and field_of(k)}
    holds |= {k: f for f, k in named.items()}
    by_field: dict[str, list[str]] = {}
    for column in header:
        if (name := holds.get(_key(column), "")) in fields:
            by_field.setdefault(name, []).append(column)
    return by_field


def field_names(
    header: Iterable[str], fields: Sequence[str], options: ReadOptions
) -> dict[str, str]:
    """Return the one column of each field, and refuse a field that two columns hold."""
    by_field = columns_for(header, fields, options)
    for name, columns in by_field.items():
        if len(columns) > 1:
            raise InputError(
                f"the columns {columns[0]!r} and {columns[1]!r} both hold the field {name!r}: "
                f"remove one, or choose with --column '{name}={columns[0]}'"
            )
    return {name: columns[0] for name, columns in by_field.items()}
