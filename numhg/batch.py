"""The one batch runner: every row of a file through a job, in order, and none lost."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from tqdm import tqdm

from calc.errors import InputError
from numhg.jobs import Job, Result, Tool, fields_of, job_of
from numhg.records.fields import ReadOptions, Record
from numhg.records.journal import Entry, Journal
from numhg.records.reading import Source, open_source
from numhg.records.writing import Row, check_output, write_lines, write_rows

_ERRORS_NAMED = 5
_NOTES = ("warnings", "error")


@dataclass
class Summary:
    rows: int = 0
    flagged: int = 0
    """Headlines that `verify` found doubtful or unsupported."""
    warned: int = 0
    failed: int = 0
    first_errors: list[str] = field(default_factory=list)

    def count(self, result: dict[str, Any]) -> None:
        self.rows += 1
        self.flagged += result.get("verdict") in ("doubtful", "unsupported")
        self.warned += "warnings" in result
        self.failed += "error" in result
        if "error" in result and self.failed <= _ERRORS_NAMED:
            self.first_errors.append(f"row {self.rows}: {result['error']}")


@dataclass(frozen=True)
class Done:
    """A row, and what the job made of it. A failed row has no result."""

    record: Record
    result: Result | None
    fields: dict[str, Any]

    def row(self) -> Row:
        """The input's columns, in their order, with the result in place of any gold."""
        kept = {k: v for k, v in self.record.columns.items() if k not in _NOTES}
        return kept | {self.record.names.get(name, name): v for name, v in self.fields.items()}

    def entry(self) -> Entry:
        return {"row": self.row(), "fields": self.fields}


def run_file(
    tool: Tool,
    source: str | Path,
    output: str | Path,
    *,
    read: ReadOptions | None = None,
    explain: bool = False,
    resume: bool = False,
) -> Summary:
    """Run a `BlankFiller`, `HeadlineWriter` or `Verifier` over a file, and write the results."""
    with open_source(source, read) as opened:
        check_output(Path(output), opened.files())
        return run_source(tool, opened, Path(output), explain, resume, write_output)


def run_source(
    tool: Tool,
    source: Source,
    output: Path,
    explain: bool,
    resume: bool,
    write: Callable[[Path, Job, Callable[[], Iterable[Entry]]], None],
) -> Summary:
    job = job_of(tool)
    total = count_rows(job, source)
    journal = Journal(
        output,
        {
            "input": source.digest(),
            "model": {task: folder.fingerprint() for task, folder in tool.folders.items()},
            "set of options": [job.writes, _chosen(tool.options), _chosen(source.options), explain],
        },
    )
    journal.start(resume)
    skipped = sum(1 for _ in journal.entries())
    records = itertools.islice(source.records(job.reads, job.writes), skipped, None)
    with tqdm(total=total, initial=skipped, unit="row", disable=None) as bar:
        for chunk in run_chunks(job, records, explain):
            journal.append(done.entry() for done in chunk)
            bar.update(len(chunk))
    write(output, job, journal.entries)
    summary = Summary()
    for entry in journal.entries():
        summary.count(entry["fields"])
    journal.path.unlink()
    return summary


def _chosen(options: Any) -> dict[str, Any]:
    """What differs from the defaults, so that a later release's new option spoils no journal."""
    defaults = asdict(type(options)())
    return {k: v for k, v in asdict(options).items() if v != defaults[k] and k != "models"}


def count_rows(job: Job, source: Source) -> int:
    """Reading the whole input first finds its faults before any model's time is spent."""
    return sum(1 for _ in source.records(job.reads, job.writes))


def write_output(output: Path, job: Job, entries: Callable[[], Iterable[Entry]]) -> None:
    if output.suffix.lower() == ".txt":
        results = (entry["fields"][job.line] or "" for entry in entries())
        write_lines(output, (r if isinstance(r, str) else " | ".join(r) for r in results))
    else:
        write_rows(output, lambda: (entry["row"] for entry in entries()))


def run_chunks(job: Job, records: Iterable[Record], explain: bool) -> Iterator[list[Done]]:
    remaining = iter(records)
    while chunk := list(itertools.islice(remaining, job.chunk)):
        yield _run(job, chunk, explain)


def _run(job: Job, records: Sequence[Record], explain: bool) -> list[Done]:
    """If a row is bad, halve the chunk until that row stands alone."""
    try:
        results = job.run([[record.require(name) for name in job.reads] for record in records])
    except InputError as error:
        if len(records) == 1:
            return [Done(records[0], None, dict.fromkeys(job.writes) | {"error": str(error)})]
        half = len(records) // 2
        return _run(job, records[:half], explain) + _run(job, records[half:], explain)
    pairs = zip(records, results, strict=True)
    return [Done(record, result, fields_of(result, explain)) for record, result in pairs]
