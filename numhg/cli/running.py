"""Running a job on the input that the command line names, and showing its results."""

import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import typer
from tqdm import tqdm

from calc.errors import InputError
from numhg.cli.messages import emit, say
from numhg.cli.request import Request
from numhg.cli.results import show
from numhg.records.fields import ReadOptions, Record
from numhg.records.formats.json_text import to_json
from numhg.records.pipe import piped_rows
from numhg.records.reading import ending_of, open_source
from numhg.records.writing import claimed
from numhg.running.chunks import RowResult
from numhg.running.drafts import draft_rows, read_draft, read_sources
from numhg.running.jobs import JobSpec, Tool, job_of
from numhg.running.runner import (
    Summary,
    count_rows,
    rows_for,
    run_chunks,
    run_file,
    suffixes_for,
    write_output,
)
from numhg.verification.drafts.splitting import sentence_spans_of
from numhg.verification.verifier import Verifier


def run(tool: Tool, request: Request, read: ReadOptions) -> None:
    """Run a job on a draft, one article, a pipe or a file, and exit with the right code."""
    job, source, predictions = job_of(tool), request.source, request.predictions
    ending = "" if predictions or Path(source or "").is_dir() else ending_of(source or "", read)
    if request.draft:
        summary = _run_draft(tool, request, request.draft, read)
    elif source is None or request.headline or (len(job.reads) > 1 and ending == ".txt"):
        summary = _run_one(tool, request, read)
    elif request.output:
        passed_on = ("explain", "resume", "ray", "predictions", "hypotheses")
        how = {name: getattr(request, name) for name in passed_on}
        summary = run_file(tool, source, request.output, read=read, **how)
    elif (
        source == "-"
        and ending in (".jsonl", ".ndjson")
        and not (request.ray or request.hypotheses)
    ):
        summary = _print(_live(tool, request, read), None, request)
    else:
        with rows_for(job, source, read, predictions, request.hypotheses) as opened:
            total = count_rows(job, opened)
            summary = _print(_results(tool, job.records(opened), request), total, request)
    _report(summary, request)
    finish(summary)


def _report(summary: Summary, request: Request) -> None:
    if request.output or summary.rows > 1 or summary.failed:
        lost = request.output is not None and request.output.suffix.lower() == ".txt"
        report(summary, request.output, with_warnings=lost)


def _results(tool: Tool, records: Iterable[Record], request: Request) -> Iterator[RowResult]:

    return chain.from_iterable(run_chunks(tool, records, request.explain, request.ray))


def _live(tool: Tool, request: Request, read: ReadOptions) -> Iterator[RowResult]:
    """Yield each piped row's result before reading the next row."""
    for record in job_of(tool).live_records(piped_rows(sys.stdin.buffer, read), read):
        yield from _results(tool, [record], request)


def _run_one(tool: Tool, request: Request, read: ReadOptions) -> Summary:
    """Run a job on one article, with each `--headline` if the job needs one."""
    job, inputs = job_of(tool), []
    article: dict[str, Any] = {"news": request.text}
    warnings: tuple[str, ...] = ()
    if request.source is not None:
        with open_source(request.source, read) as source:
            if not (source.is_text or source.is_page) or (read.lines and request.headline):
                raise InputError(
                    "--headline goes with one article: --text, a .txt file, a web page or a "
                    f"document, not {source.name}"
                )
            (record,), inputs = source.records(["news"]), source.files
            if record.error:
                raise InputError(f"{source.name}: {record.error}")
            article = {name: v for name, v in record.columns.items() if name != "headline" and v}
            warnings = record.warnings
    if len(job.reads) > 1 and not request.headline:
        raise InputError(f"{request.source or '--text'} needs --headline: it is an article alone")
    rows = [article | {job.reads[-1]: headline} for headline in request.headline] or [article]
    names = {name: name for name in rows[0]}
    records = [Record(i, row, names, warnings=warnings) for i, row in enumerate(rows, 1)]
    return _deliver(lambda: _results(tool, records, request), len(records), job, request, inputs)


def _run_draft(tool: Tool, request: Request, name: str, read: ReadOptions) -> Summary:

    assert isinstance(tool, Verifier), "only verify has the flag"
    draft = read_draft(name, read)
    sources: list[dict[str, Any]] = [{"name": "--text", "news": request.text, "warnings": ()}]
    inputs, told = [draft.path], set[str]()
    if request.source is not None:
        with open_source(request.source, read) as source:
            sources, inputs = read_sources(source, draft.path), [*inputs, *source.readable_files]
            told = source.told
    of_sources = (f"{one['name']}: {note}" for one in sources for note in one["warnings"])
    warnings = (*draft.warnings, *of_sources)
    rows: list[RowResult] = []

    def check() -> list[RowResult]:
        rows.extend(draft_rows(tool, sources, draft.text, warnings))
        return rows

    summary = _deliver(check, None, job_of(tool), request, inputs)
    for warning in (warning for warning in warnings if warning not in told):
        say(warning)
    count = len(sentence_spans_of(draft.text))
    checked = sum(bool(row.fields["numerals"]) for row in rows)
    total = f"The draft has {count:,} sentence{'' if count == 1 else 's'}"
    say(f"{total}, and {checked:,} with numerals {'was' if checked == 1 else 'were'} checked.")
    if draft.has_unread_parts:
        say("Part of the draft could not be read, so that part was not checked.")
        _report(summary, request)
        raise typer.Exit(2)
    return summary


def _deliver(
    work: Callable[[], Iterable[RowResult]],
    total: int | None,
    job: JobSpec,
    request: Request,
    inputs: list[Path],
) -> Summary:
    """Print or write a few rows. The output file is checked and locked before the work starts."""
    if request.output is None:
        return _print(work(), total, request)
    with claimed(request.output, inputs, suffixes_for(job)):
        results = list(work())
        write_output(request.output, job, lambda: (done.entry() for done in results))
    summary = Summary()
    for done in results:
        summary.count(done.fields)
    return summary


def _print(results: Iterable[RowResult], total: int | None, request: Request) -> Summary:

    summary, is_readable = Summary(), request.readable or sys.stdout.isatty()
    is_quiet = is_readable or total in (None, 1)
    for done in tqdm(results, total=total, unit="row", disable=is_quiet or None):
        summary.count(done.fields)
        if is_readable:
            show(done, request.explain)
        else:
            emit(to_json(done.row()))
    return summary


def report(summary: Summary, destination: object, with_warnings: bool) -> None:
    """Print a run's counts and its first errors.

    `with_warnings` also prints the first warnings, for an output that has no room for them.
    """
    counts = {"flagged": summary.flagged, "with warnings": summary.warned, "failed": summary.failed}
    parts = ["1 row" if summary.rows == 1 else f"{summary.rows} rows"]
    parts += [f"{count} {name}" for name, count in counts.items() if count]
    say(", ".join(parts) + (f": {destination}" if destination else "."))
    for note in summary.first_errors + (summary.first_warnings if with_warnings else []):
        say(f"  {note}")


def finish(*summaries: Summary) -> None:
    """Exit with 2 if a row failed, and with 1 if a headline was flagged."""
    if any(summary.failed for summary in summaries):
        raise typer.Exit(2)
    if any(summary.flagged for summary in summaries):
        raise typer.Exit(1)
