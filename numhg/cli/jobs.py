"""blank, generate, hypotheses, verify and submit."""

from pathlib import Path
from typing import Annotated

from typer import Option

import numhg
from numhg import BlankOptions, GenerateOptions, HypothesisOptions, ModelOptions, VerifyOptions
from numhg.cli.flags import Resume, expand
from numhg.cli.request import Request, finish, report, run
from numhg.records.fields import ReadOptions


@expand(Request, without="predictions draft hypotheses")
@expand(BlankOptions, method="How to find the number.")
@expand(ReadOptions, without="lines")
def blank(request: Request, options: BlankOptions, read: ReadOptions) -> None:
    """Fill the number into each masked headline, with the formula that gives it."""
    run(numhg.BlankFiller(options), request, read)


@expand(
    Request,
    without="headline predictions draft",
    hypotheses=Annotated[
        list[str] | None,
        Option(metavar="FILE", help="Another system's headlines, one a line. May be repeated."),
    ],
)
@expand(
    GenerateOptions,
    method="mhnhg by default; base is faster, and the default with a headline --model; "
    "fusion is the MH-NHG paper's network, and plain any encoder-decoder's beam, both unchecked.",
    beams="The width of the first beam search.",
    numerals="one asks for exactly one numeral, as the shared task does, and none for none.",
    n="How many distinct headlines, at most.",
    max_words="The longest headline, in words.",
    max_chars="The longest headline, in characters.",
    style="sentence also keeps the article's way of writing amounts.",
    number="The figure to build on, such as '$640K', or 12@340 for the 12 at that offset. "
    "For a file: --column number=NAME.",
)
@expand(ReadOptions)
def generate(request: Request, options: GenerateOptions, read: ReadOptions) -> None:
    """Write a headline for each article, with its numerals checked."""
    run(numhg.HeadlineWriter(options), request, read)


@expand(Request, without="headline explain predictions draft hypotheses")
@expand(
    HypothesisOptions,
    without="date",
    models=Annotated[
        list[str] | None,
        Option("--model", help="A folder, a hub id or shipped:SIZE. Each one writes hypotheses."),
    ],
)
@expand(ReadOptions)
def hypotheses(request: Request, options: HypothesisOptions, read: ReadOptions) -> None:
    """Write draft headlines, which generate and train mhnhg can reuse."""
    run(numhg.HypothesisWriter(options), request, read)


@expand(
    Request,
    without="hypotheses",
    predictions=Annotated[
        str | None,
        Option(metavar="FILE", help="Headlines to check, one a line, for the rows of IN."),
    ],
    draft=Annotated[
        str | None,
        Option(metavar="STORY", help="A story to check, sentence by sentence. IN is its sources."),
    ],
)
@expand(
    VerifyOptions,
    method="symbolic asks no reader: it is fast, and needs no download.",
    defaults={"threshold": None},
    threshold=Annotated[
        float | None,
        Option(help="A headline with less support is doubtful. 0.5, or for symbolic 0.08."),
    ],
)
@expand(ReadOptions)
def verify(request: Request, options: VerifyOptions, read: ReadOptions) -> None:
    """Check each headline's numerals against its article. Exits 1 if one is flagged."""
    run(numhg.Verifier(options), request, read)


@expand(ModelOptions, without="date int8", defaults={"size": "large"})
@expand(ReadOptions, without="lines")
def submit(
    *,
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.")],
    blank: Annotated[str | None, Option(metavar="IN", help="The blank task's test file.")] = None,
    generate: Annotated[
        str | None, Option(metavar="IN", help="The headline task's test file.")
    ] = None,
    methods: Annotated[
        list[str] | None,
        Option("--method", help="A method of blank or of generate. Give one for each task."),
    ] = None,
    resume: Resume = False,
    options: ModelOptions,
    read: ReadOptions,
) -> None:
    """Write and check both tasks' files for the SemEval organisers."""
    summaries = numhg.submit(
        output,
        blank=blank,
        generate=generate,
        methods=methods or (),
        options=options,
        read=read,
        resume=resume,
    )
    for task, summary in summaries.items():
        report(summary, f"{output / task}.json and .txt", with_warnings=True)
    finish(*summaries.values())
