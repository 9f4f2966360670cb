"""The `score` and `audit` commands."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

from typer import Argument, Option

import numhg
from calc.errors import InputError
from numhg.cli import flags
from numhg.cli.messages import emit, say
from numhg.options import METRICS, ScoredTask
from numhg.records.fields import ReadOptions
from numhg.records.formats.json_text import to_json
from numhg.records.writing import claimed, replacing, write_rows

if TYPE_CHECKING:
    from numhg.audits.report import FigureFormat
    from numhg.metrics.typesetting import Table

Predictions = Annotated[
    list[str] | None,
    Argument(metavar="PRED...", help="Predictions. Later files are compared with the first."),
]
Task = Annotated[ScoredTask | None, Option(help="Needed if the gold file has both tasks.")]
Operations = Annotated[
    str | None, Option(metavar="FILE", help="The blank task's file, for headlines' gold numerals.")
]
Articles = Annotated[
    str | None,
    Option(
        metavar="FILE", help="The headlines' articles, to check them with verify. Needs no gold."
    ),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Markdown = Annotated[bool, Option("--markdown", help="Print Markdown tables.")]
Latex = Annotated[bool, Option("--latex", help="Print LaTeX tables.")]
Names = Annotated[
    list[str] | None, Option("--name", help="Each system's name, in order. By default, its stem.")
]
_TABLES = (".json", ".jsonl", ".csv", ".tsv")


@flags.expand(ReadOptions, without="lines format")
def score(
    *,
    predictions: Predictions = None,
    gold: Annotated[
        str | None, Option("--gold", "--tgt_path", help="Gold rows, or references one a line.")
    ] = None,
    articles: Articles = None,
    task: Task = None,
    metrics: Annotated[str, Option(help="For headlines.")] = ",".join(METRICS),
    operations: Operations = None,
    as_json: Json = False,
    markdown: Markdown = False,
    latex: Latex = False,
    names: Names = None,
    per_row: Annotated[Path | None, Option(help="Save each row's scores.")] = None,
    pre_path: Annotated[
        str | None, Option("--pre_path", help="The official scorer's name for PRED.")
    ] = None,
    num_gt_path: Annotated[
        str | None, Option("--num_gt_path", help="Gold numerals, one a line.")
    ] = None,
    num_type_path: Annotated[
        str | None, Option("--num_type_path", help="Their types: 0 is copy.")
    ] = None,
    device: flags.Device = "auto",
    seed: flags.Seed = 0,
    read: ReadOptions,
) -> None:
    """Score predictions as the official scorer does, with intervals and paired tests."""
    from numhg.metrics import tables

    files = [*(predictions or ()), *filter(None, [pre_path])]
    if (num_gt_path is None) != (num_type_path is None):
        raise InputError("--num_gt_path and --num_type_path go together")
    _check_form(as_json, markdown, latex)
    official = (num_gt_path, num_type_path) if num_gt_path and num_type_path else None
    inputs = _paths(*files, gold, articles, operations, num_gt_path, num_type_path)
    with claimed(per_row, inputs, _TABLES) if per_row else nullcontext():
        systems = numhg.score(
            files,
            gold,
            articles=articles,
            task=task,
            metrics=_names(metrics),
            operations=operations,
            official_numerals=official,
            device=device,
            seed=seed,
            read=read,
            names=names or (),
        )
        if per_row:
            write_rows(per_row, lambda: (row for system in systems for row in system.rows()))
    signature = systems[0].signature
    if as_json:
        results = [system.as_dict() for system in systems]
        emit(to_json(results[0] if len(results) == 1 else {"systems": results}, indent=2))
    else:
        scores = tables.by_system(systems) if markdown or latex else tables.by_metric(systems)
        _print([scores, *tables.differences(systems)], markdown, latex)
        emit(f"\n`{signature}`" if markdown else f"% {signature}" if latex else signature)


@flags.expand(ReadOptions, without="lines format")
def audit(
    *,
    predictions: Predictions = None,
    gold: Annotated[str | None, Option(help="Gold rows, with their articles.")] = None,
    articles: Articles = None,
    task: Task = None,
    operations: Operations = None,
    formulas: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="Formulas, one a line, for each .txt PRED in turn."),
    ] = None,
    as_json: Json = False,
    markdown: Markdown = False,
    latex: Latex = False,
    names: Names = None,
    csv: Annotated[Path | None, Option(help="Write each row's cause.")] = None,
    html: Annotated[Path | None, Option(help="Write a page with charts and evidence.")] = None,
    figure: Annotated[
        Path | None, Option(help="Draw accuracy by operation, as .pdf, .svg or .png.")
    ] = None,
    metrics: Annotated[str, Option(help="Whose distributions the page shows.")] = "rouge",
    device: flags.Device = "auto",
    read: ReadOptions,
) -> None:
    """Show where a system's numbers go wrong, and why."""
    _check_form(as_json, markdown, latex)
    if html and gold is None:
        raise InputError("--html compares predictions with gold: give --gold")
    inputs = _paths(*(predictions or ()), gold, articles, operations, *(formulas or ()))
    with (
        claimed(csv, inputs, (".csv",)) if csv else nullcontext(),
        claimed(html, inputs, (".html", ".htm")) if html else nullcontext(),
        claimed(figure, inputs, (".pdf", ".svg", ".png")) if figure else nullcontext(),
    ):
        report = numhg.audit(
            predictions or (),
            gold,
            articles=articles,
            task=task,
            operations=operations,
            formulas=formulas or (),
            metrics=_names(metrics),
            device=device,
            read=read,
            names=names or (),
        )
        if csv:
            write_rows(csv, report.rows)
            say(f"Wrote {csv}")
        if html:
            with replacing(html) as file:
                file.write(report.as_html())
            say(f"Wrote {html}")
        if figure:
            with replacing(figure) as file:
                file.buffer.write(report.as_figure(cast("FigureFormat", figure.suffix[1:].lower())))
            say(f"Wrote {figure}")
    if as_json:
        emit(to_json(report.as_dict(), indent=2))
    else:
        _print(report.tables(), markdown, latex)


def _print(tables: Sequence["Table"], markdown: bool, latex: bool) -> None:
    from numhg.cli.tables import show
    from numhg.metrics import typesetting

    if markdown:
        emit("\n\n".join(map(typesetting.markdown, tables)))
    elif latex:
        emit("% Needs \\usepackage{booktabs}\n" + "\n\n".join(map(typesetting.latex, tables)))
    else:
        for table in tables:
            show(table)


def _check_form(*asked: bool) -> None:
    if sum(asked) > 1:
        raise InputError("choose one of --json, --markdown and --latex")


def _names(metrics: str) -> list[str]:
    return metrics.lower().replace(",", " ").split()


def _paths(*names: str | None) -> list[Path]:
    return [Path(name) for name in names if name]
