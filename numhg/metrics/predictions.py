"""Systems' predictions, read for `score` and `audit`."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from calc.errors import InputError
from numhg.metrics.gold import RESULT, Gold, check_count, lines_for
from numhg.options import options_of, path_of
from numhg.records.fields import ReadOptions, Record, field_of, is_column
from numhg.records.reading import ending_of, open_source

Files = str | Path | Sequence[str | Path]


@dataclass(frozen=True)
class Predictions:
    name: str
    """The name that was given, or else the path."""
    label: str
    """The name that was given, or else the file's stem."""
    texts: list[str]
    formulas: list[str]
    """Empty where a row has none."""
    confidences: list[float]
    """Those that `--explain` wrote, if it was used."""
    verdicts: list[list[str]]
    """Each row's numerals' verdicts, if the file is one that `verify` wrote."""


def read_systems(
    files: Files,
    gold: Gold,
    read: ReadOptions | None,
    names: Sequence[str] = (),
    formulas: Sequence[str | Path] = (),
) -> list[Predictions]:
    """Each file of `formulas` goes with the next text file of predictions, which can hold none."""
    paths, names = _paths(files), [names] if isinstance(names, str) else list(names)
    if not paths:
        raise InputError("give at least one file of predictions")
    if names and not len(paths) == len(names) == len(set(names)):
        raise InputError(f"give {len(paths)} different names, one for each file of predictions")
    plain = [index for index, path in enumerate(paths) if ending_of(path) == ".txt"]
    if len(formulas) > len(plain):
        raise InputError(
            f"{len(formulas)} files of formulas were given for {len(plain)} .txt predictions"
        )
    paired = dict(zip(plain, formulas, strict=False))
    systems = [_read(path, gold, read, paired.get(i)) for i, path in enumerate(paths)]
    labels = names or _labels([system.name for system in systems])
    return [
        replace(system, name=label if names else system.name, label=label)
        for system, label in zip(systems, labels, strict=True)
    ]


def options_for_gold(
    gold: str | Path, files: Files, read: ReadOptions | None
) -> ReadOptions | None:
    """`--column ans=prediction` is for the predictions alone, where the gold has its own `ans`."""
    truth, tables = path_of(gold), [p for p in _paths(files) if ending_of(p) != ".txt"]
    read = read and options_of(ReadOptions, read)
    named = {name: column for name in RESULT.values() if (column := read and read.column_for(name))}
    if not (read and named and truth.is_file()) or ending_of(truth) == ".txt":
        return read
    header, theirs = _header(truth, read), {c for p in tables for c in _header(p, read)}
    is_the_same = any(path.exists() and path.samefile(truth) for path in tables)
    columns = dict(read.columns)
    for name, column in named.items():
        others = [c for c in header if field_of(c) == name and not is_column(c, column)]
        is_plain = field_of(column) != name and any(is_column(c, name) for c in others)
        if (is_the_same and others) or (is_plain and any(is_column(c, column) for c in theirs)):
            columns = {f: c for f, c in columns.items() if field_of(f) != name} | {name: others[0]}
        elif is_the_same:
            raise InputError(
                f"the column {column!r} of {gold} would be scored against itself: "
                f"name the gold column {name!r}"
            )
    return replace(read, columns=columns)


def _header(path: Path, read: ReadOptions) -> list[str]:
    if not path.is_file():  # A pipe can be read only once.
        return []
    with open_source(path, read) as source:
        records = source.records((), tuple(filter(read.column_for, RESULT.values())))
        return list(dict.fromkeys(column for record in records for column in record.columns))


def _paths(files: Files) -> list[Path]:
    return list(map(path_of, [files] if isinstance(files, str | bytes | PathLike) else files))


def _labels(paths: list[str]) -> list[str]:
    """The shortest way of naming them that tells them apart."""
    ways = [(p.stem, p.name, f"{p.parent.name}/{p.stem}", str(p)) for p in map(Path, paths)]
    distinct = (list(way) for way in zip(*ways, strict=True) if len(set(way)) == len(paths))
    return next(distinct, [f"{way[0]} {number}" for number, way in enumerate(ways, 1)])


def _read(
    path: Path, gold: Gold, read: ReadOptions | None, formulas: str | Path | None
) -> Predictions:
    field, records = RESULT[gold.task], []
    with open_source(path, read) as source:
        if source.is_text:
            texts = source.lines(len(gold.rows))
        else:
            records = list(source.records([field], ("news", "calculation")))
            texts = [_text(record, field, source.name) for record in records]
    check_count(source.name, len(texts), gold)
    for record, row in zip(records, gold.rows, strict=False):
        own = _text(record, "news", source.name)
        if row.article and own and own.split() != row.article.split():
            raise InputError(
                f"row {record.number} of {source.name} has another article than that row of "
                f"{gold.name}: the rows must be the same, in the same order"
            )
    written = [""] * len(texts)
    if formulas is not None:
        written = lines_for(gold, formulas, read)
    elif records and gold.task == "blank":
        written = [_text(record, "calculation", source.name) for record in records]
    given = (str(record.columns.get("confidence")) for record in records)
    confidences = [float(text) for text in given if re.fullmatch(r"[01](?:\.\d+)?", text)]
    verdicts = [_verdicts(record) for record in records if "verdict" in record.columns]
    texts = [text.strip() for text in texts]
    return Predictions(source.name, source.name, texts, written, confidences, verdicts)


def _text(record: Record, field: str, file: str) -> str:
    """Several blanks in a headline give a list."""
    value = record.value(field)
    try:
        if record.error:
            raise InputError(record.error)
        return " | ".join(map(str, value)) if isinstance(value, list) else record.get(field)
    except InputError as error:
        raise InputError(f"{file}, row {record.number}: {error}") from None


def _verdicts(record: Record) -> list[str]:
    """None for a row that `verify` failed on, or whose columns are not its."""
    checks = record.columns.get("numerals") or []
    try:
        return [c["verdict"] for c in (json.loads(checks) if isinstance(checks, str) else checks)]
    except (ValueError, KeyError, TypeError):
        return []
