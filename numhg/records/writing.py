"""The one writer. A file appears under its name whole, or not at all."""

import csv
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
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


def check_output(
    path: Path, inputs: Iterable[Path], suffixes: Iterable[str] = OUTPUT_SUFFIXES
) -> None:
    """Refuse, before any work is done, an output that could not or must not be written."""
    if path.suffix.lower() not in suffixes:
        raise InputError(f"the name of the output {path} must end in {', '.join(suffixes)}")
    if path.is_dir():
        raise InputError(f"the output {path} is a folder")
    if path.exists() and any(other.exists() and path.samefile(other) for other in inputs):
        raise InputError(f"the output {path} is an input too: choose another name")
    path.parent.mkdir(parents=True, exist_ok=True)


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
            table = csv.writer(file, delimiter="\t" if suffix == ".tsv" else ",")
            table.writerow(map(to_cell, header))
            table.writerows([to_cell(row.get(column)) for column in header] for row in rows())


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with replacing(path) as file:
        file.writelines(" ".join(line.split()) + "\n" for line in lines)
