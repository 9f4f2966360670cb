"""Telling the columns that an earlier run wrote from a user's own of the same name."""

import json
import re
from collections.abc import Container

from numhg.records.fields import Record, field_of

NOTES = ("warnings", "error")
SUPPORT_COLUMNS = ("support", "reason")
_RESULTS = ("ans", "headline", "hypotheses", "verdict")


def foreign_note(record: Record, result: str | None) -> str | None:
    """Return why a row is refused, if it has a `warnings` or `error` that numhg did not write.

    numhg's own notes always come with a result: `warnings` is a list, and a row with an `error` has
    an empty result. `result` is the column that this job writes.
    """
    columns = record.columns
    results = [v for name, v in columns.items() if name == result or field_of(name) in _RESULTS]
    is_ours = {
        "warnings": results and _is_a_list_of_texts(columns.get("warnings")),
        "error": isinstance(columns.get("error"), str) and (None in results or "" in results),
    }
    for name in NOTES:
        if columns.get(name) not in (None, "") and not is_ours[name]:
            return (
                f"the column {name!r} holds {columns[name]!r:.60}, and numhg writes its own notes "
                "under that name: rename the column"
            )
    return None


def support_columns(record: Record) -> dict[str, str]:
    """Return other names for `support` and `reason`, where a user's column has either name."""
    columns = record.columns
    has_numerals = any(field_of(name) == "numerals" for name in columns)
    is_ours = has_numerals and "support" in columns and _is_a_probability(columns["support"])
    return {
        name: f"numhg {name}"
        for name in SUPPORT_COLUMNS
        if f"numhg {name}" in columns or (name in columns and not is_ours)
    }


def outdated_columns(record: Record, fields: Container[str]) -> tuple[str, ...]:
    """Return the columns of an earlier `verify` that a new verdict may have no value for."""
    is_checked_again = "verdict" in fields and "numerals" in map(field_of, record.columns)
    return ("doubted_words",) if is_checked_again else ()


def _is_a_probability(value: object) -> bool:
    """Return whether a cell is a probability, or is empty as it is when no reader was used."""
    return value is None or bool(re.fullmatch(r"|[01](?:[.,]\d+)?", str(value)))


def _is_a_list_of_texts(value: object) -> bool:
    if isinstance(value, str):  # A CSV cell holds a list as JSON.
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return False
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
