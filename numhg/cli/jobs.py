"""blank, generate, hypotheses, verify and submit."""

from pathlib import Path
from typing import Annotated

import typer

import numhg
from numhg import options
from numhg.cli import flags
from numhg.cli.request import Request, finish, report, run
from numhg.options import (
    BlankOptions,
    GenerateOptions,
    HypothesisOptions,
    ModelOptions,
    VerifyOptions,
)
from numhg.records.fields import ReadOptions


def blank(
    source: flags.Input = None,
    output: flags.Output = None,
    text: flags.Text = None,
    headline: flags.Headline = None,
    method: Annotated[
        options.BlankMethod, typer.Option(help="How to find the number.")
    ] = BlankOptions.method,
    explain: flags.Explain = False,
    size: flags.Size = ModelOptions.size,
    model: flags.Models = None,
    device: flags.Device = ModelOptions.device,
    int8: flags.Int8 = ModelOptions.int8,
    seed: flags.Seed = ModelOptions.seed,
    date: flags.Date = None,
    ray: flags.Ray = None,
    resume: flags.Resume = False,
    encoding: flags.Encoding = ReadOptions.encoding,
    column: flags.Columns = None,
) -> None:
    """Fill the number into each masked headline, with the formula that gives it."""
    request = Request(
        source, output, text, headline, flags.reading(encoding, column), explain, resume, ray
    )
    chosen = BlankOptions(
        method=method,
        size=size,
        models=model or (),
        device=device,
        int8=int8,
        seed=seed,
        date=date and date.date(),
    )
    run(numhg.BlankFiller(chosen), request)


def generate(
    source: flags.Input = None,
    output: flags.Output = None,
    text: flags.Text = None,
    lines: flags.Lines = False,
    method: Annotated[
        options.GenerateMethod | None,
        typer.Option(
            help="mhnhg by default; base is faster, and the default with a headline --model."
        ),
    ] = GenerateOptions.method,
    numerals: Annotated[
        options.Numerals,
        typer.Option(help="one asks for exactly one numeral, as the shared task does."),
    ] = GenerateOptions.numerals,
    n: Annotated[int, typer.Option("--n", help="How many distinct headlines.")] = GenerateOptions.n,
    max_words: Annotated[int | None, typer.Option(help="The longest headline.")] = None,
    searches: flags.Searches = GenerateOptions.searches,
    explain: flags.Explain = False,
    size: flags.Size = ModelOptions.size,
    model: flags.Models = None,
    device: flags.Device = ModelOptions.device,
    int8: flags.Int8 = ModelOptions.int8,
    seed: flags.Seed = ModelOptions.seed,
    date: flags.Date = None,
    ray: flags.Ray = None,
    resume: flags.Resume = False,
    encoding: flags.Encoding = ReadOptions.encoding,
    column: flags.Columns = None,
) -> None:
    """Write a headline for each article, with its numerals checked."""
    request = Request(
        source, output, text, None, flags.reading(encoding, column, lines), explain, resume, ray
    )
    chosen = GenerateOptions(
        method=method,
        numerals=numerals,
        n=n,
        max_words=max_words,
        searches=searches,
        size=size,
        models=model or (),
        device=device,
        int8=int8,
        seed=seed,
        date=date and date.date(),
    )
    run(numhg.HeadlineWriter(chosen), request)


def hypotheses(
    source: flags.Input = None,
    output: flags.Output = None,
    text: flags.Text = None,
    lines: flags.Lines = False,
    searches: flags.Searches = HypothesisOptions.searches,
    size: flags.Size = ModelOptions.size,
    model: Annotated[
        list[str] | None,
        typer.Option(help="A folder, a hub id or shipped:SIZE. Each one given writes hypotheses."),
    ] = None,
    device: flags.Device = ModelOptions.device,
    int8: flags.Int8 = ModelOptions.int8,
    seed: flags.Seed = ModelOptions.seed,
    ray: flags.Ray = None,
    resume: flags.Resume = False,
    encoding: flags.Encoding = ReadOptions.encoding,
    column: flags.Columns = None,
) -> None:
    """Write draft headlines, which generate and train mhnhg can reuse."""
    read = flags.reading(encoding, column, lines)
    chosen = HypothesisOptions(
        searches=searches, size=size, models=model or (), device=device, int8=int8, seed=seed
    )
    run(
        numhg.HypothesisWriter(chosen),
        Request(source, output, text, None, read, False, resume, ray),
    )


def verify(
    source: flags.Input = None,
    output: flags.Output = None,
    text: flags.Text = None,
    headline: flags.Headline = None,
    method: Annotated[
        options.VerifyMethod, typer.Option(help="symbolic is fast, and needs no download.")
    ] = VerifyOptions.method,
    threshold: Annotated[
        float, typer.Option(help="A numeral less likely than this is doubtful.")
    ] = VerifyOptions.threshold,
    explain: flags.Explain = False,
    size: flags.Size = ModelOptions.size,
    model: flags.Models = None,
    device: flags.Device = ModelOptions.device,
    int8: flags.Int8 = ModelOptions.int8,
    seed: flags.Seed = ModelOptions.seed,
    date: flags.Date = None,
    ray: flags.Ray = None,
    resume: flags.Resume = False,
    encoding: flags.Encoding = ReadOptions.encoding,
    column: flags.Columns = None,
) -> None:
    """Check each headline's numerals against its article. Exits 1 if one is flagged."""
    request = Request(
        source, output, text, headline, flags.reading(encoding, column), explain, resume, ray
    )
    chosen = VerifyOptions(
        method=method,
        threshold=threshold,
        size=size,
        models=model or (),
        device=device,
        int8=int8,
        seed=seed,
        date=date and date.date(),
    )
    run(numhg.Verifier(chosen), request)


def submit(
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")],
    blank: Annotated[
        str | None, typer.Option(metavar="IN", help="The blank task's test file.")
    ] = None,
    generate: Annotated[
        str | None, typer.Option(metavar="IN", help="The headline task's test file.")
    ] = None,
    size: flags.Size = "large",
    model: flags.Models = None,
    device: flags.Device = ModelOptions.device,
    seed: flags.Seed = ModelOptions.seed,
    resume: flags.Resume = False,
    encoding: flags.Encoding = ReadOptions.encoding,
    column: flags.Columns = None,
) -> None:
    """Write and check both tasks' files for the SemEval organisers."""
    summaries = numhg.submit(
        output,
        blank=blank,
        generate=generate,
        options=ModelOptions(
            size=size,
            models=model or (),
            device=device,
            seed=seed,
        ),
        read=flags.reading(encoding, column),
        resume=resume,
    )
    for task, summary in summaries.items():
        report(summary, f"{output / task}.json and .txt")
    finish(*summaries.values())
