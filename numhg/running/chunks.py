"""Rows through a job, a chunk at a time. A bad row fails alone."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from calc.errors import InputError
from numhg.records.fields import Record
from numhg.records.journal import Entry
from numhg.records.writing import Row
from numhg.running.jobs import Job, Result, fields_of
from numhg.running.notes import NOTES, OPINION, opinion_columns, outdated_columns

OUR_FAULT = "numhg failed"
# What a fault of ours raises on odd text. A model or a disk that fails stops the run.
_UNFORESEEN = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


@dataclass(frozen=True)
class Done:
    """A row, and what the job made of it. A failed row has no result."""

    record: Record
    result: Result | None
    fields: dict[str, Any]

    @classmethod
    def of(cls, record: Record, result: Result | None, fields: dict[str, Any]) -> "Done":
        """Pair a row with its result, and put its file's warnings before the result's own."""
        warnings = list(dict.fromkeys([*record.warnings, *fields.get("warnings", ())]))
        return cls(record, result, fields | {"warnings": warnings} if warnings else fields)

    def row(self) -> Row:
        """The input's columns, in their order, with the result in place of any gold."""
        outdated = (*NOTES, *outdated_columns(self.record, self.fields))
        kept = {k: v for k, v in self.record.columns.items() if k not in outdated}
        names = {**opinion_columns(self.record), **self.record.names}
        return kept | {names.get(name, name): value for name, value in self.fields.items()}

    def entry(self) -> Entry:
        return {"row": self.row(), "fields": self.fields}


def failed(job: Job, record: Record, reason: str) -> Done:
    empty = [*job.writes, *(OPINION if "verdict" in job.writes else ())]
    return Done.of(record, None, dict.fromkeys(empty) | {"error": reason})


def chunks_of(records: Iterable[Record], size: int) -> Iterator[list[Record]]:
    remaining = iter(records)
    while chunk := list(itertools.islice(remaining, size)):
        yield chunk


def run_chunk(job: Job, records: Sequence[Record], explain: bool) -> list[Done]:
    """If a row is bad, halve the chunk until that row stands alone."""
    try:
        results = job.run([job.inputs(record) for record in records])
    except (InputError, *_UNFORESEEN) as error:
        if len(records) == 1:
            reason = str(error) if isinstance(error, InputError) else f"{OUR_FAULT}: {error!r}"
            return [failed(job, records[0], reason)]
        half = len(records) // 2
        return run_chunk(job, records[:half], explain) + run_chunk(job, records[half:], explain)
    pairs = zip(records, results, strict=True)
    return [Done.of(record, result, fields_of(result, explain)) for record, result in pairs]
