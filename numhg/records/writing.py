"""The one writer. A file appears under its name whole, or not at all."""

import csv
import itertools
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from calc.errors import InputError
from numhg.records.cells import to_cell

Row = dict[str, Any]
OUTPUT_SUFFIXES = (".json", ".jsonl", ".csv", ".tsv", ".txt")


def json_line(row: Row) -> str:
    """Dates and the like, which Excel and Parquet can hold, become text."""
    line = json.dumps(row, ensure_ascii=False, default=str)
    # Some readers split lines at these, and half a surrogate pair cannot be written as UTF-8.
    line = line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")
    return line.encode(errors="backslashreplace").decode()


@contextmanager
def alone_at(output: Path, lock: Path) -> Iterator[None]:
    """Keep other runs from an output. The system lets the lock go when its holder is killed."""
    from filelock import FileLock, Timeout

    held = FileLock(lock, timeout=0)
    try:
        held.acquire()
    except Timeout:
        raise InputError(
            f"another run is writing {output}: wait for it, or choose another output"
        ) from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows removes no open file, and `release` does it there.
            lock.unlink()
        held.release()


@contextmanager
def claimed(
    path: Path, inputs: Iterable[Path], suffixes: Iterable[str] = OUTPUT_SUFFIXES
) -> Iterator[None]:
    """Refuse, before any work is done, an output that could not or must not be written."""
    if path.suffix.lower() not in suffixes:
        raise InputError(f"the name of the output {path} must end in {', '.join(suffixes)}")
    if path.is_dir():
        raise InputError(f"the output {path} is a folder")
    if path.exists() and any(other.exists() and path.samefile(other) for other in inputs):
        raise InputError(f"the output {path} is an input too: choose another name")
    path.parent.mkdir(parents=True, exist_ok=True)
    with alone_at(path, path.with_name(f".{path.name}.lock")):
        yield


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_rows(path: Path, rows: Callable[[], Iterable[Row]]) -> None:
    """`rows` is called twice for a table, whose columns must be known before its first row."""
    suffix = path.suffix.lower()
    with replacing(path) as file:
        if suffix == ".jsonl":
            file.writelines(json_line(row) + "\n" for row in rows())
        elif suffix == ".json":
            file.write("[")
            file.writelines((",\n" if i else "\n") + json_line(row) for i, row in enumerate(rows()))
            file.write("\n]\n")
        else:
            header = list(dict.fromkeys(column for row in rows() for column in row))
            cells = ([row.get(column) for column in header] for row in rows())
            _write_table(file, itertools.chain([header], cells), "\t" if suffix == ".tsv" else ",")


def _write_table(file: TextIO, grid: Iterable[list[Any]], delimiter: str) -> None:
    """A row with a tab in a cell is quoted throughout, so that it cannot be taken for several."""
    plain = csv.writer(file, delimiter=delimiter)
    quoted = csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_ALL)
    for row in grid:
        cells = list(map(to_cell, row))
        (quoted if delimiter == "\t" and "\t" in "".join(cells) else plain).writerow(cells)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with replacing(path) as file:
        file.writelines(" ".join(line.split()) + "\n" for line in lines)
