"""The commands that run jobs: `blank`, `generate`, `hypotheses`, `verify`, `submit` and `serve`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import numhg
from calc.errors import InputError
from numhg import BlankOptions, GenerateOptions, HypothesisOptions, ModelOptions, VerifyOptions
from numhg.cli.flags import Resume, expand
from numhg.cli.request import Request
from numhg.options import ServeOptions
from numhg.records.fields import ReadOptions


@expand(Request, without="predictions draft hypotheses")
@expand(BlankOptions, method="How to find the number.")
@expand(ReadOptions, without="lines")
def blank(request: Request, options: BlankOptions, read: ReadOptions) -> None:
    """Fill the number into each masked headline, with the formula that gives it."""
    _run(numhg.BlankFiller(options), request, read)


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
    number=Annotated[
        str | None,
        Option(
            help="The figure to build on, such as '$640K', or 12@340 for the 12 at that offset. "
            "For a file: --column number=NAME."
        ),
    ],
)
@expand(ReadOptions)
def generate(request: Request, options: GenerateOptions, read: ReadOptions) -> None:
    """Write a headline for each article, with its numerals checked."""
    _run(numhg.HeadlineWriter(options), request, read)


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
    """Write unchecked headline hypotheses, which generate and train mhnhg can reuse."""
    _run(numhg.HypothesisWriter(options), request, read)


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
    _run(numhg.Verifier(options), request, read)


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
    from numhg.cli.running import finish, report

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


def _run(tool: Any, request: Request, read: ReadOptions) -> None:
    from numhg.cli.running import run  # Importing the jobs would slow `--help` and `calc`.

    run(tool, request, read)


@expand(
    ServeOptions,
    host="The address to listen at. Beyond this machine, NUMHG_TOKEN must be set.",
    port="0 takes any free port.",
    max_queue="How many rows may wait. Past that, a request gets 503.",
    max_bytes="The largest body of a request.",
    upload_timeout="For how many seconds a request's body may stall.",
    file_timeout="How many seconds reading one file may take.",
    stop_timeout="How many seconds the requests in hand get after SIGTERM.",
)
def serve(options: ServeOptions) -> None:
    """Serve verify, generate and blank over HTTP, with a page for editors."""
    try:
        from numhg.service import server
    except ModuleNotFoundError as error:
        raise InputError(f"serve needs {error.name}: pip install 'numhg[serve]'") from None
    server.serve(options)
