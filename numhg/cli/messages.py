"""Text on its way to the terminal."""

import logging
import os
import re
import sys

import typer

_CLOSED_PIPE = 141
COLUMNS = 80


def printable(text: str) -> str:
    """Without control characters, so that an article cannot steer the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]", " ", text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


class Notes(logging.Handler):
    """The library's log, written above any progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm

        tqdm.write(printable(record.getMessage()), file=sys.stderr)


def emit(result: str) -> None:
    """Print a result. If the reader has gone, as `head` does, stop as other programs would."""
    try:
        print(result, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise typer.Exit(_CLOSED_PIPE) from None


def emit_rich(*parts: object, soft_wrap: bool = False) -> None:
    """Print text with styles, or a table, in no more than 80 columns where there is no terminal."""
    from rich.console import Console

    console = Console(width=None if sys.stdout.isatty() else COLUMNS, soft_wrap=soft_wrap)
    with console.capture() as drawn:
        console.print(*parts, sep="\n")
    emit(drawn.get().removesuffix("\n"))
