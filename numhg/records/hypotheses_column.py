"""A row's `hypotheses`, as files hold them."""

import json
from typing import Any

from calc.errors import InputError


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
