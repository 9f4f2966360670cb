"""The batch runner, which takes every row of a file through a job, in order, and can resume."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from calc.errors import InputError
from numhg.headlines.writer import HeadlineWriter
from numhg.model_choice import named
from numhg.options import Default, path_of
from numhg.records.fields import ReadOptions, Record
from numhg.records.journal import Entry, Journal, RunDescription
from numhg.records.reading import InputFile
from numhg.records.with_headlines import open_rows
from numhg.records.writing import OUTPUT_SUFFIXES, claimed, write_lines, write_rows
from numhg.running.chunks import RowResult, chunks_of, run_chunk
from numhg.running.cluster import run_on_ray
from numhg.running.jobs import JobSpec, Tool, fingerprints, job_of

_NAMED = 5


@dataclass
class Summary:
    """The counts of a run's rows, and its first few errors and warnings."""

    rows: int = 0
    flagged: int = 0
    """Headlines that `verify` found doubtful or unsupported."""
    warned: int = 0
    failed: int = 0
    first_errors: list[str] = field(default_factory=list)
    first_warnings: list[str] = field(default_factory=list)

    def count(self, result: dict[str, Any]) -> None:
        """Add one row's result to the counts."""
        self.rows += 1
        self.flagged += result.get("verdict") in ("doubtful", "unsupported")
        self.warned += "warnings" in result
        self.failed += "error" in result
        if "error" in result and self.failed <= _NAMED:
            self.first_errors.append(f"row {self.rows}: {result['error']}")
        if "warnings" in result and self.warned <= _NAMED:
            self.first_warnings.append(f"row {self.rows}: {'; '.join(result['warnings'])}")


def run_file(
    tool: Tool,
    source: str | Path,
    output: str | Path,
    *,
    read: ReadOptions | None = None,
    explain: bool = False,
    resume: bool = False,
    ray: str | None = None,
    predictions: str | Path | None = None,
    hypotheses: Sequence[str | Path] = (),
) -> Summary:
    """Run a job, such as a `BlankFiller`, over a file, here or on the Ray cluster at `ray`.

    A `Verifier` takes its headlines from `predictions`, if given: a text file with one a line.
    A `HeadlineWriter` adds each such file of `hypotheses` as another system's.
    """
    path, suffixes = path_of(output), suffixes_for(job_of(tool))
    with (
        rows_for(job_of(tool), source, read, predictions, hypotheses) as opened,
        claimed(path, opened.files, suffixes),
    ):
        return run_source(tool, opened, path, explain, resume, write_output, ray)


def rows_for(
    job: JobSpec,
    source: str | Path,
    read: ReadOptions | None,
    predictions: str | Path | None,
    hypotheses: Sequence[str | Path],
) -> AbstractContextManager[InputFile]:
    """Open a job's input, with any files of headlines that go with its rows."""
    if predictions is not None and "headline" not in job.reads:
        raise InputError("predictions are for a Verifier")
    if isinstance(hypotheses, str | Path):
        raise InputError(f"hypotheses takes a list: write hypotheses=[{str(hypotheses)!r}]")
    if hypotheses and not ("hypotheses" in job.may_read and "headline" in job.writes):
        raise InputError("files of hypotheses are for generate, with --method mhnhg or fusion")
    return open_rows(source, read, predictions, hypotheses)


def suffixes_for(job: JobSpec) -> list[str]:
    """Return the output formats that can hold a job's results."""
    return [suffix for suffix in OUTPUT_SUFFIXES if job.line or suffix != ".txt"]


def run_source(
    tool: Tool,
    source: InputFile,
    output: Path,
    explain: bool,
    resume: bool,
    write: Callable[[Path, JobSpec, Callable[[], Iterable[Entry]]], None],
    ray: str | None = None,
) -> Summary:
    """Run a job over an open file. Results go to a `.partial` file until all are done."""
    job = job_of(tool)
    total = count_rows(job, source)
    journal = Journal(output, _description(tool, source, explain))
    journal.start(resume)
    skipped = sum(1 for _ in journal.entries())
    records = itertools.islice(job.records(source), skipped, None)
    with tqdm(total=total, initial=skipped, unit="row", disable=None) as bar:
        for chunk in run_chunks(tool, records, explain, ray):
            journal.append(done.entry() for done in chunk)
            bar.update(len(chunk))
    write(output, job, journal.entries)
    summary = Summary()
    for entry in journal.entries():
        summary.count(entry["fields"])
    journal.path.unlink()
    return summary


def _description(tool: Tool, source: InputFile, explain: bool) -> RunDescription:
    options = replace(tool.options, models=())
    if isinstance(tool, HeadlineWriter):  # Naming the default method changes nothing.
        options = replace(
            tool.options, models=(), method=None if tool.method == "mhnhg" else tool.method
        )
    given = {named(name, "headline", any_kind=True).path for name in tool.options.models}
    return RunDescription(
        input=source.digest(),
        job=job_of(tool).writes,
        options=_chosen(options) | {"reading": _chosen(source.options), "explain": explain},
        models={task: folder.name for task, folder in tool.folders.items() if folder.path in given},
        weights=fingerprints(tool),
    )


def _chosen(options: Any) -> dict[str, Any]:
    defaults = asdict(type(options)())
    chosen = asdict(options).items()
    return {k: v for k, v in chosen if v != defaults[k] and not isinstance(v, Default)}


def count_rows(job: JobSpec, source: InputFile) -> int:
    """Count the rows. Reading the whole input first also finds its faults before a model runs."""
    return sum(1 for _ in job.records(source))


def write_output(output: Path, job: JobSpec, entries: Callable[[], Iterable[Entry]]) -> None:
    """Write the results as rows or, for a `.txt` file, as one line each."""
    if job.line and output.suffix.lower() == ".txt":
        results = (entry["fields"][job.line] or "" for entry in entries())
        write_lines(output, (r if isinstance(r, str) else " | ".join(r) for r in results))
    else:
        write_rows(output, lambda: (entry["row"] for entry in entries()))


def run_chunks(
    tool: Tool, records: Iterable[Record], explain: bool, ray: str | None = None
) -> Iterator[list[RowResult]]:
    """Yield each chunk's results, computed here or on a Ray cluster."""
    if ray:
        return run_on_ray(tool, records, explain, ray)
    job = job_of(tool)
    return (run_chunk(job, chunk, explain) for chunk in chunks_of(records, job.chunk))
