"""Telling the columns that an earlier run wrote from a user's own of the same name."""

import json
import re
from collections.abc import Container

from numhg.records.fields import Record, field_of

NOTES = ("warnings", "error")
OPINION = ("support", "reason")
_RESULTS = ("ans", "headline", "hypotheses", "verdict")


def foreign_note(record: Record, result: str | None) -> str | None:
    """Why the row cannot be taken, if it has a note that numhg did not write.

    Ours stand beside a result, of any job: `warnings` is a list, and `error` has an empty result.
    `result` is the column that this job writes, which may have a name of the user's.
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


def opinion_columns(record: Record) -> dict[str, str]:
    """Where `support` and `reason` go. A user's own column of either name is never written over."""
    columns = record.columns
    has_numerals = any(field_of(name) == "numerals" for name in columns)
    is_ours = has_numerals and "support" in columns and _is_a_probability(columns["support"])
    return {
        name: f"numhg {name}"
        for name in OPINION
        if f"numhg {name}" in columns or (name in columns and not is_ours)
    }


def outdated_columns(record: Record, fields: Container[str]) -> tuple[str, ...]:
    """Return the columns of an earlier `verify` that a new verdict may have no value for."""
    is_checked_again = "verdict" in fields and "numerals" in map(field_of, record.columns)
    return ("doubted_words",) if is_checked_again else ()


def _is_a_probability(value: object) -> bool:
    """Or empty, as it is where no reader was asked."""
    return value is None or bool(re.fullmatch(r"|[01](?:[.,]\d+)?", str(value)))


def _is_a_list_of_texts(value: object) -> bool:
    if isinstance(value, str):  # As a table holds one.
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return False
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
