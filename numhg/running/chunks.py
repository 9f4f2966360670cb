"""Running a job on a chunk of rows, so that a bad row fails alone."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from calc.errors import InputError
from numhg.records.fields import Record
from numhg.records.journal import Entry
from numhg.records.writing import Row
from numhg.running.jobs import JobSpec, Result, fields_of
from numhg.running.notes import NOTES, SUPPORT_COLUMNS, outdated_columns, support_columns

INTERNAL_ERROR = "numhg failed"
# What a bug may raise on odd text. These fail one row, whereas a model or disk error ends the run.
_UNFORESEEN = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


@dataclass(frozen=True)
class RowResult:
    """A row with the job's result. A failed row has no result."""

    record: Record
    result: Result | None
    fields: dict[str, Any]

    @classmethod
    def of(cls, record: Record, result: Result | None, fields: dict[str, Any]) -> "RowResult":
        """Pair a row with its result, and put its file's warnings before the result's own."""
        warnings = list(dict.fromkeys([*record.warnings, *fields.get("warnings", ())]))
        return cls(record, result, fields | {"warnings": warnings} if warnings else fields)

    def row(self) -> Row:
        """Return the input's columns in their order, with the result in place of any gold."""
        outdated = (*NOTES, *outdated_columns(self.record, self.fields))
        kept = {k: v for k, v in self.record.columns.items() if k not in outdated}
        names = {**support_columns(self.record), **self.record.names}
        return kept | {names.get(name, name): value for name, value in self.fields.items()}

    def entry(self) -> Entry:
        """Return the row as the `.partial` file stores it."""
        return {"row": self.row(), "fields": self.fields}


def failed(job: JobSpec, record: Record, reason: str) -> RowResult:
    """Return the result of a row that could not be processed."""
    empty = [*job.writes, *(SUPPORT_COLUMNS if "verdict" in job.writes else ())]
    return RowResult.of(record, None, dict.fromkeys(empty) | {"error": reason})


def chunks_of(records: Iterable[Record], size: int) -> Iterator[list[Record]]:
    """Yield lists of up to `size` records."""
    remaining = iter(records)
    while chunk := list(itertools.islice(remaining, size)):
        yield chunk


def run_chunk(job: JobSpec, records: Sequence[Record], explain: bool) -> list[RowResult]:
    """Run a job on records. On an error, split the chunk in half until the bad row is alone."""
    try:
        results = job.run([job.inputs(record) for record in records])
    except (InputError, *_UNFORESEEN) as error:
        if len(records) == 1:
            reason = str(error) if isinstance(error, InputError) else f"{INTERNAL_ERROR}: {error!r}"
            return [failed(job, records[0], reason)]
        half = len(records) // 2
        return run_chunk(job, records[:half], explain) + run_chunk(job, records[half:], explain)
    pairs = zip(records, results, strict=True)
    return [RowResult.of(record, result, fields_of(result, explain)) for record, result in pairs]
