"""Times the three jobs through the command, Python and the service. Use an idle machine.

    python scripts/bench_interfaces.py DATA_FOLDER [--rows 1000] [JOB ...]

The single inputs are files, and reading them is timed: the last of dev's stories, five of
`news/modern-dev.jsonl` as one long story, five more as a PDF, and a table from
`sources/filings.jsonl`. The rows are from the end of dev. Only the command's times include loading.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bench_service import Request, library, row_for, service, timed
from fpdf import FPDF

import numhg
from numhg.records.articles import article_in

JOBS = ("verify", "blank", "generate")
FIELD = {"verify": "headline", "blank": "masked headline"}
METHOD = {"verify": "verify", "blank": "fill", "generate": "write"}
STORIES = 5
WARM_UP_ROWS = 8


class Document(NamedTuple):
    """A file that holds one article, and a true headline for it."""

    name: str
    path: Path
    headline: str

    def fields(self, job: str) -> dict[str, str]:
        """Return what the job reads beside the article."""
        masked = re.sub(r"\d+(?:[.,]\d+)*", "____", self.headline, count=1)
        return {FIELD[job]: masked if job == "blank" else self.headline} if job in FIELD else {}


def rows_of(path: Path) -> list[dict]:
    return list(map(json.loads, path.read_bytes().splitlines()))


def documents(data: Path, story: dict, folder: Path) -> Iterator[Document]:
    def saved(name: str, file: str, content: bytes, headline: str) -> Document:
        (folder / file).write_bytes(content)
        return Document(name, folder / file, headline)

    short = row_for("verify", 0, story)
    yield saved("A short story", "short.txt", short["news"].encode(), short["headline"])
    modern = rows_of(data / "news/modern-dev.jsonl")
    text, headline = joined(modern[-STORIES:])
    yield saved("A long story", "long.txt", text.encode(), headline)
    text, headline = joined(modern[:STORIES])
    yield saved("A PDF", "report.pdf", as_pdf(text), headline)
    filing = next(row for row in rows_of(data / "sources/filings.jsonl") if row["kind"] == "true")
    yield saved("A table", "table.txt", filing["sources"]["table.csv"].encode(), filing["draft"])


def joined(stories: list[dict]) -> tuple[str, str]:
    """Return the stories as one text, with the first one's headline."""
    return "\n\n".join(row["news"] for row in stories), stories[0]["headline"]


def as_pdf(text: str) -> bytes:
    pdf = FPDF()
    pdf.set_font("helvetica", size=11)
    pdf.add_page()
    pdf.multi_cell(0, 6, text.encode("ascii", "ignore").decode(), align="L")
    return bytes(pdf.output())


def text_of(path: Path) -> str:
    if path.suffix == ".txt":
        return path.read_text("utf-8")
    row = article_in(path.read_bytes(), path.suffix)
    return getattr(row, "columns", row)["news"]


def warm_up(job: str, rows: list[dict], tool: object, ask: Callable) -> None:
    """Load every model of the job, in Python and in the service."""
    for number, gold in enumerate(rows):
        row = row_for(job, number, gold)
        getattr(tool, METHOD[job])(*list(row.values())[1:])
        ask((job, row))


def command(job: str, *arguments: object) -> None:
    ended = subprocess.run(
        [sys.executable, "-m", "numhg", job, *map(str, arguments)], capture_output=True, text=True
    )
    if ended.returncode > (job == "verify"):  # `verify` exits with 1 when it flags a headline.
        sys.exit(ended.stderr)


def time_a_document(job: str, document: Document, tool: object, ask: Callable) -> list[float]:
    path, fields = document.path, document.fields(job)

    def in_python() -> None:
        getattr(tool, METHOD[job])(text_of(path), *fields.values())

    def in_the_service() -> None:
        row = ask((f"read?format={path.suffix[1:]}", path.read_bytes()))
        ask((job, {"news": row["news"], **fields}))

    flags = [f"--headline={headline}" for headline in fields.values()]
    return [timed(command, job, path, *flags), timed(in_python), timed(in_the_service)]


def time_rows(job: str, rows: list[dict], tool: object, ask: Callable, folder: Path) -> list[float]:
    given, output = folder / "rows.json", folder / "results.json"
    request: Request = job, [row_for(job, *pair) for pair in enumerate(rows)]
    given.write_text(json.dumps(request[1]))
    by_command = partial(command, job, given, "-o", output)
    return [timed(by_command), timed(numhg.run_file, tool, given, output), timed(ask, request)]


def main(data: Path, jobs: list[str], rows: int) -> None:
    *dev, story = json.loads((data / "numhg/Dev_Numerical_Reasoning.json").read_bytes())
    tools = library()
    print("| Job | Input | Command | Python | Service |\n|---|---|---|---|---|")

    def report(job: str, name: str, seconds: list[float]) -> None:
        print(f"| {job} | {name} |", *(f"{each:.2f} |" for each in seconds), flush=True)

    with tempfile.TemporaryDirectory() as scratch, service() as (ask, _):
        files = list(documents(data, story, folder := Path(scratch)))
        for job in jobs:
            warm_up(job, dev[:WARM_UP_ROWS], tools[job], ask)
            for document in files:
                report(job, document.name, time_a_document(job, document, tools[job], ask))
            if rows:
                report(job, f"{rows:,} rows", time_rows(job, dev[-rows:], tools[job], ask, folder))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("jobs", nargs="*", default=JOBS, help=", ".join(JOBS))
    parser.add_argument("--rows", type=int, default=1000)
    main(**vars(parser.parse_intermixed_args()))
