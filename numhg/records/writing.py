"""Writing output files. A file appears under its name complete, or not at all."""

import csv
import itertools
import os
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from calc.errors import InputError
from numhg.records.formats.delimited import could_be_misread, to_cell
from numhg.records.formats.json_text import to_json

Row = dict[str, Any]
OUTPUT_SUFFIXES = (".json", ".jsonl", ".csv", ".tsv", ".txt")


@contextmanager
def locking_output(output: Path, lock: Path) -> Iterator[None]:
    """Keep other runs from an output."""
    from mhnhg.folders.locks import Timeout, locked

    with ExitStack() as stack:
        try:
            stack.enter_context(locked(lock, waits=False))
        except Timeout:
            raise InputError(
                f"another run is writing {output}: wait for it, or choose another output"
            ) from None
        try:
            yield
        finally:
            with suppress(OSError):  # Windows removes no open file, and the release does it there.
                lock.unlink()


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
    with locking_output(path, path.with_name(f".{path.name}.lock")):
        yield


def create_like(output: Path, path: Path) -> None:
    """Create an empty file that has the same permissions as `output`, if that exists."""
    path.unlink(missing_ok=True)
    if not output.exists():
        path.touch()
        return
    status = output.stat()
    path.touch(0o600)
    with suppress(OSError, AttributeError):  # Not every user may, and Windows has no groups.
        os.chown(path, -1, status.st_gid)
    with suppress(OSError):  # Nor has every file system modes.
        path.chmod(stat.S_IMODE(status.st_mode) | stat.S_IWUSR)


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """Open a temporary file that replaces `path` once it has been written."""
    path = path.resolve()  # A link stays a link.
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        create_like(path, temporary)
        with temporary.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def write_rows(path: Path, rows: Callable[[], Iterable[Row]]) -> None:
    """Write rows in the format of the path's ending. For a table, `rows` is called twice."""
    suffix = path.suffix.lower()
    with replacing(path) as file:
        if suffix == ".jsonl":
            file.writelines(to_json(row) + "\n" for row in rows())
        elif suffix == ".json":
            file.write("[")
            file.writelines((",\n" if i else "\n") + to_json(row) for i, row in enumerate(rows()))
            file.write("\n]\n")
        else:
            header = list(dict.fromkeys(column for row in rows() for column in row))
            cells = ([row.get(column) for column in header] for row in rows())
            _write_table(file, itertools.chain([header], cells), "\t" if suffix == ".tsv" else ",")


def _write_table(file: TextIO, grid: Iterable[list[Any]], delimiter: str) -> None:
    """Write CSV. A row that could be misread as several has all its cells quoted."""
    plain = csv.writer(file, delimiter=delimiter)
    quoted = csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_ALL)
    for row in grid:
        cells = list(map(to_cell, row))
        (quoted if could_be_misread(cells, delimiter) else plain).writerow(cells)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    """Write each text as one line."""
    with replacing(path) as file:
        file.writelines(" ".join(line.split()) + "\n" for line in lines)
