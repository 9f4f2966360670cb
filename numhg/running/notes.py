"""Telling an earlier run's `warnings` and `error`, which are dropped, from a user's own."""

import json

from numhg.records.fields import Record, field_of

NOTES = ("warnings", "error")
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


def _is_a_list_of_texts(value: object) -> bool:
    if isinstance(value, str):  # As a table holds one.
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return False
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
