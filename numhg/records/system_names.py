"""What a system is called, after the file that holds its output."""

from collections.abc import Sequence
from pathlib import Path


def short_names(paths: Sequence[str]) -> list[str]:
    """Return the files' stems or, if two are the same, the shortest names that tell them apart."""
    ways = [(p.stem, p.name, f"{p.parent.name}/{p.stem}", str(p)) for p in map(Path, paths)]
    distinct = (list(way) for way in zip(*ways, strict=True) if len(set(way)) == len(paths))
    return next(distinct, [f"{way[0]} {number}" for number, way in enumerate(ways, 1)])
