"""The `calc` command."""

from dataclasses import replace
from typing import Annotated

import typer

import numhg
from calc.errors import FormulaError, InputError
from numhg.cli import flags
from numhg.cli.messages import emit, say
from numhg.records.fields import ReadOptions


@flags.expand(ReadOptions, without="columns lines format")
def calc(
    *,
    formula: Annotated[
        str | None, typer.Argument(metavar="FORMULA", help="Such as 'Add(22,Trans(four))'.")
    ] = None,
    file: Annotated[
        str | None, typer.Option(help="Formulas, one a line; - for standard input.")
    ] = None,
    read: ReadOptions,
) -> None:
    """Print each formula's value, and an empty line for one that fails."""
    from numhg.records.reading import open_source

    if (formula is None) == (file is None):
        raise InputError("give either a formula or --file")
    formulas = [formula or ""]
    if file is not None:
        with open_source(file, replace(read, lines=True)) as source:
            formulas = source.lines()
    failed = False
    for number, text in enumerate(formulas, 1):
        try:
            emit(numhg.calculate(text))
        except FormulaError as error:
            failed = True
            emit("")
            say(f"Error{f' on line {number}' if file else ''}: {error}")
            start = max(0, error.position - 40)
            say(f"  {text[start : start + 76]}\n  {' ' * (error.position - start)}^")
    if failed:
        raise typer.Exit(2)
