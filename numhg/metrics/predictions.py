"""Systems' predictions, read for `score` and `audit`."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from calc.errors import InputError
from numhg.metrics.gold import RESULT, Gold, check_count, lines_for
from numhg.metrics.systems import System
from numhg.records.fields import ReadOptions, Record
from numhg.records.python_lists import Rows, open_rows_of
from numhg.records.with_headlines import short_names


@dataclass(frozen=True)
class Predictions:
    """One system's output for every row."""

    name: str
    """The name that was given, or else the file's stem."""
    texts: list[str]
    formulas: list[str]
    """Each row's formula, which is empty if the row has none."""
    confidences: list[float]
    """The confidences that `--explain` wrote, if it was used."""
    verdicts: list[list[str]]
    """Each row's numerals' verdicts, if the file is one that `verify` wrote."""


def read_systems(
    systems: Sequence[System],
    gold: Gold,
    read: ReadOptions | None,
    names: Sequence[str] = (),
    formulas: Sequence[Rows] = (),
) -> list[Predictions]:
    """Read each system's predictions. `formulas` go, in turn, with the systems of bare texts."""
    names = [names] if isinstance(names, str) else list(names)
    names = names or [system.label for system in systems if system.label is not None]
    if not systems:
        raise InputError("give at least one file of predictions")
    if names and not len(systems) == len(names) == len(set(names)):
        raise InputError(f"give {len(systems)} different names, one for each file of predictions")
    plain = [index for index, system in enumerate(systems) if system.is_text]
    if len(formulas) > len(plain):
        raise InputError(
            f"{len(formulas)} files of formulas were given for {len(plain)} .txt predictions"
        )
    paired = dict(zip(plain, formulas, strict=False))
    predictions = [_read(system, gold, read, paired.get(i)) for i, system in enumerate(systems)]
    labels = names or short_names([system.name for system in predictions])
    return [replace(system, name=label) for system, label in zip(predictions, labels, strict=True)]


def _read(
    system: System, gold: Gold, read: ReadOptions | None, formulas: Rows | None
) -> Predictions:
    field, records = RESULT[gold.task], []
    with open_rows_of(system.rows, system.name, read) as source:
        if source.is_text:
            texts = source.lines(len(gold.rows))
        else:
            records = list(source.records([field], ("news", "calculation")))
            texts = [_text(record, field, source.name) for record in records]
    check_count(source.name, len(texts), gold)
    for record, row in zip(records, gold.rows, strict=False):
        article = _text(record, "news", source.name)
        if row.article and article and article.split() != row.article.split():
            raise InputError(
                f"row {record.number} of {source.name} has another article than that row of "
                f"{gold.name}: the rows must be the same, in the same order"
            )
    written = [""] * len(texts)
    if formulas is not None:
        written = lines_for(gold, formulas, "the list of formulas", read)
    elif records and gold.task == "blank":
        written = [_text(record, "calculation", source.name) for record in records]
    given = (str(record.columns.get("confidence")) for record in records)
    confidences = [float(text) for text in given if re.fullmatch(r"[01](?:\.\d+)?", text)]
    verdicts = [_verdicts(record) for record in records if "verdict" in record.columns]
    texts = [text.strip() for text in texts]
    return Predictions(source.name, texts, written, confidences, verdicts)


def _text(record: Record, field: str, file: str) -> str:
    """Return a record's field as text. The answers for several blanks are joined by bars."""
    value = record.value(field)
    try:
        if record.error:
            raise InputError(record.error)
        return " | ".join(map(str, value)) if isinstance(value, list) else record.get(field)
    except InputError as error:
        raise InputError(f"{file}, row {record.number}: {error}") from None


def _verdicts(record: Record) -> list[str]:
    """Return the verdicts of a row's numerals, or none if `verify` did not write them."""
    checks = record.columns.get("numerals") or []
    try:
        return [c["verdict"] for c in (json.loads(checks) if isinstance(checks, str) else checks)]
    except (ValueError, KeyError, TypeError):
        return []
