"""Flags that several commands share."""

import datetime
from pathlib import Path
from typing import Annotated

import typer

from calc.errors import InputError
from numhg import options
from numhg.records.fields import ReadOptions

Input = Annotated[
    str | None, typer.Argument(metavar="IN", help="A file or a folder, or - for standard input.")
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="A .json, .jsonl, .csv, .tsv or .txt file.")
]
Text = Annotated[str | None, typer.Option(help="One article, in place of IN.")]
Headline = Annotated[str | None, typer.Option(help="The headline, for one article.")]
Lines = Annotated[bool, typer.Option("--lines", help="A text file holds one article a line.")]
Explain = Annotated[
    bool, typer.Option("--explain", help="Add confidence, evidence and alternatives.")
]
Resume = Annotated[bool, typer.Option("--resume", help="Continue a run that was stopped.")]
Size = Annotated[options.Size, typer.Option(help="Which shipped model to use.")]
Models = Annotated[
    list[str] | None,
    typer.Option(
        "--model", help="A folder or hub id, in place of a shipped model. May be repeated."
    ),
]
Device = Annotated[options.Device, typer.Option(help="Where models run.")]
Int8 = Annotated[bool, typer.Option("--int8/--float32", help="Precision on a CPU.")]
Searches = Annotated[
    str, typer.Option(help="How hypotheses are made, each with an optional count: greedy,beam:3")
]
Ray = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on a Ray cluster; local starts one.")
]
Seed = Annotated[int, typer.Option(min=0, help="For whatever is random.")]
Date = Annotated[
    datetime.datetime | None,
    typer.Option(formats=["%Y-%m-%d"], help="The day of publication, if there is no dateline."),
]
Encoding = Annotated[str, typer.Option(help="The encoding of input text files.")]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="FIELD=NAME", help="The column that holds a field. May be repeated."
    ),
]


def reading(encoding: str, columns: list[str] | None, lines: bool = False) -> ReadOptions:
    named = {}
    for column in columns or ():
        field, equals, name = column.partition("=")
        if not equals:
            raise InputError(f"--column takes FIELD=NAME, such as news=body, not {column!r}")
        named[field] = name
    return ReadOptions(encoding=encoding, columns=named, lines=lines)
