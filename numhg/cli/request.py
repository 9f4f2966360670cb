"""Taking a job's input from the command line, and showing its results."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from calc.errors import InputError
from numhg.cli.messages import emit, say
from numhg.records.fields import ReadOptions, Record

if TYPE_CHECKING:
    from numhg.running.jobs import Tool
    from numhg.running.runner import Summary


@dataclass(frozen=True)
class Request:
    source: str | None = None
    output: Path | None = None
    text: str | None = None
    headline: str | None = None
    explain: bool = False
    resume: bool = False
    ray: str | None = None

    def __post_init__(self) -> None:
        if (self.source is None) == (self.text is None):
            raise InputError("give either a file (- for standard input) or --text ARTICLE")
        if self.resume and (self.output is None or (self.text, self.headline) != (None, None)):
            raise InputError("--resume needs a file of rows, and the -o of the stopped run")


def run(tool: Tool, request: Request, read: ReadOptions) -> None:
    from numhg.records.reading import is_text, open_source
    from numhg.running.jobs import job_of
    from numhg.running.runner import count_rows, run_file

    job = job_of(tool)
    needs_headline = len(job.reads) > 1 and is_text(request.source or "")
    if request.source is None or request.headline is not None or needs_headline:
        summary = _run_one(tool, request, read)
    elif request.output:
        how = {"explain": request.explain, "resume": request.resume}
        summary = run_file(tool, request.source, request.output, read=read, ray=request.ray, **how)
    else:
        with open_source(request.source, read) as source:
            total = count_rows(job, source)
            summary = _print(tool, job.records(source), total, request)
    if request.output or summary.rows > 1 or summary.failed:
        report(summary, request.output)
    finish(summary)


def _run_one(tool: Tool, request: Request, read: ReadOptions) -> Summary:
    """One article, typed or in a text file, with a typed headline where the job needs one."""
    from numhg.records.reading import open_source
    from numhg.records.writing import check_output
    from numhg.running.jobs import job_of
    from numhg.running.runner import Summary, run_chunks, suffixes_for, write_output

    job, article, inputs = job_of(tool), request.text, []
    if request.source is not None:
        with open_source(request.source, read) as source:
            if not source.is_text:
                raise InputError(
                    f"--headline goes with one article: --text, or a .txt file, not {source.name}"
                )
            article, inputs = next(source.records(["news"])).get("news"), source.files()
    if len(job.reads) > 1 and request.headline is None:
        raise InputError(f"{request.source or '--text'} needs --headline: it is an article alone")
    columns = dict(zip(job.reads, (article, request.headline), strict=False))
    record = Record(1, columns, {name: name for name in columns})
    if request.output is None:
        return _print(tool, [record], 1, request)
    check_output(request.output, inputs, suffixes_for(job))
    ((done,),) = run_chunks(tool, [record], request.explain, request.ray)
    write_output(request.output, job, lambda: [done.entry()])
    summary = Summary()
    summary.count(done.fields)
    return summary


def _print(tool: Tool, records: Iterable[Record], total: int, request: Request) -> Summary:
    from tqdm import tqdm

    from numhg.records.writing import json_line
    from numhg.running.runner import Summary, run_chunks

    summary, is_terminal = Summary(), sys.stdout.isatty()
    with tqdm(total=total, unit="row", disable=True if is_terminal or total == 1 else None) as bar:
        for chunk in run_chunks(tool, records, request.explain, request.ray):
            for done in chunk:
                summary.count(done.fields)
                if is_terminal:
                    from numhg.cli.results import show

                    show(done, request.explain)
                else:
                    emit(json_line(done.row()))
            bar.update(len(chunk))
    return summary


def report(summary: Summary, destination: object) -> None:
    counts = {"flagged": summary.flagged, "with warnings": summary.warned, "failed": summary.failed}
    parts = [f"{summary.rows} row{'s' * (summary.rows != 1)}"]
    parts += [f"{count} {name}" for name, count in counts.items() if count]
    say(", ".join(parts) + (f": {destination}" if destination else "."))
    for error in summary.first_errors:
        say(f"  {error}")


def finish(*summaries: Summary) -> None:
    if any(summary.failed for summary in summaries):
        raise typer.Exit(2)
    if any(summary.flagged for summary in summaries):
        raise typer.Exit(1)
