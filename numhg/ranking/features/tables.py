"""Features in the form that trees read."""

from collections.abc import Mapping, Sequence
from typing import Any

Row = Mapping[str, float | str]
Table = dict[str, list[Any]]
"""Each feature's value for each candidate: all numbers, or all names."""


def vote(is_for: bool, strength: float = 0.5) -> float:
    """Return a feature's value for or against a candidate. A feature with no evidence is 0."""
    return strength if is_for else -strength


def columns(rows: Sequence[Row]) -> Table:
    """Transpose rows of features into a table."""
    values = zip(*(row.values() for row in rows), strict=True)
    return dict(zip(rows[0], map(list, values), strict=True))
