"""Taking a job's input from the command line, and showing its results."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from calc.errors import InputError
from numhg.cli.messages import emit, say
from numhg.records.fields import ReadOptions, Record

if TYPE_CHECKING:
    from numhg.running.chunks import Done
    from numhg.running.jobs import Job, Tool
    from numhg.running.runner import Summary


@dataclass(frozen=True)
class Request:
    source: str | None = None
    output: Path | None = None
    text: str | None = None
    headline: Sequence[str] = ()
    explain: bool = False
    resume: bool = False
    ray: str | None = None
    readable: bool = False
    predictions: str | None = None
    draft: str | None = None
    hypotheses: Sequence[str] = ()

    def __post_init__(self) -> None:
        if (self.source is None) == (self.text is None):
            raise InputError("give either a file (- for standard input) or --text ARTICLE")
        if self.predictions and (self.text is not None or self.headline):
            raise InputError("--predictions goes with a file of articles, and no --headline")
        if self.hypotheses and self.text is not None:
            raise InputError("--hypotheses goes with a file of articles, and not with --text")
        if self.draft and (self.headline or self.predictions or self.resume or self.ray):
            raise InputError("--draft goes with no --headline, --predictions, --resume or --ray")
        if self.draft == self.source == "-":
            raise InputError("standard input can be the sources or the draft, and not both")
        if self.resume and (self.output is None or self.text is not None or self.headline):
            raise InputError("--resume needs a file of rows, and the -o of the stopped run")


def run(tool: Tool, request: Request, read: ReadOptions) -> None:
    from numhg.records.reading import ending_of
    from numhg.running.jobs import job_of
    from numhg.running.runner import count_rows, rows_for, run_file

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


def _results(tool: Tool, records: Iterable[Record], request: Request) -> Iterator[Done]:
    from numhg.running.runner import run_chunks

    return chain.from_iterable(run_chunks(tool, records, request.explain, request.ray))


def _live(tool: Tool, request: Request, read: ReadOptions) -> Iterator[Done]:
    """A row's result is given before the next row is awaited."""
    from numhg.records.pipe import piped_rows
    from numhg.running.jobs import job_of

    for record in job_of(tool).live_records(piped_rows(sys.stdin.buffer, read), read):
        yield from _results(tool, [record], request)


def _run_one(tool: Tool, request: Request, read: ReadOptions) -> Summary:
    """One article, typed or in a file, with each typed headline where the job needs one."""
    from numhg.records.reading import open_source
    from numhg.running.jobs import job_of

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
    from numhg.records.reading import open_source
    from numhg.running.drafts import draft_rows, read_draft, read_sources
    from numhg.running.jobs import job_of
    from numhg.verification.drafts.splitting import sentence_spans_of
    from numhg.verification.verifier import Verifier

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
    rows: list[Done] = []

    def check() -> list[Done]:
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
    work: Callable[[], Iterable[Done]],
    total: int | None,
    job: Job,
    request: Request,
    inputs: list[Path],
) -> Summary:
    """A few rows, printed or written at once. The output is claimed before the work is done."""
    from numhg.records.writing import claimed
    from numhg.running.runner import Summary, suffixes_for, write_output

    if request.output is None:
        return _print(work(), total, request)
    with claimed(request.output, inputs, suffixes_for(job)):
        results = list(work())
        write_output(request.output, job, lambda: (done.entry() for done in results))
    summary = Summary()
    for done in results:
        summary.count(done.fields)
    return summary


def _print(results: Iterable[Done], total: int | None, request: Request) -> Summary:
    from tqdm import tqdm

    from numhg.records.formats.json_text import to_json
    from numhg.running.runner import Summary

    summary, is_readable = Summary(), request.readable or sys.stdout.isatty()
    is_quiet = is_readable or total in (None, 1)
    for done in tqdm(results, total=total, unit="row", disable=is_quiet or None):
        summary.count(done.fields)
        if is_readable:
            from numhg.cli.results import show

            show(done, request.explain)
        else:
            emit(to_json(done.row()))
    return summary


def report(summary: Summary, destination: object, with_warnings: bool) -> None:
    """`with_warnings` is for an output that has no room for them."""
    counts = {"flagged": summary.flagged, "with warnings": summary.warned, "failed": summary.failed}
    parts = ["1 row" if summary.rows == 1 else f"{summary.rows} rows"]
    parts += [f"{count} {name}" for name, count in counts.items() if count]
    say(", ".join(parts) + (f": {destination}" if destination else "."))
    for note in summary.first_errors + (summary.first_warnings if with_warnings else []):
        say(f"  {note}")


def finish(*summaries: Summary) -> None:
    if any(summary.failed for summary in summaries):
        raise typer.Exit(2)
    if any(summary.flagged for summary in summaries):
        raise typer.Exit(1)
