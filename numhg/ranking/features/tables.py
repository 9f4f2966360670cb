"""Features in the form that trees read."""

from collections.abc import Mapping, Sequence
from typing import Any

Row = Mapping[str, float | str]
Table = dict[str, list[Any]]
"""Each feature's value for each candidate: all numbers, or all names."""


def columns(rows: Sequence[Row]) -> Table:
    values = zip(*(row.values() for row in rows), strict=True)
    return dict(zip(rows[0], map(list, values), strict=True))
