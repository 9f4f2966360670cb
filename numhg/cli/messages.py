"""Printing results and messages safely."""

import errno
import io
import logging
import os
import re
import sys
from contextlib import suppress
from typing import Any

import typer

_CLOSED_PIPE = 141
COLUMNS = 80


def printable(text: str) -> str:
    """Replace control characters, so that an article's text cannot control the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]", " ", text)


def say(message: str) -> None:
    """Print a message to standard error."""
    with suppress(OSError):
        print(printable(message), file=sys.stderr)


class _IgnoringErrors(io.FileIO):
    def write(self, data: Any) -> int:
        with suppress(OSError):
            return super().write(data) or len(data)
        return len(data)


def ignore_stderr_failures() -> None:
    """Keep a full or closed standard error from changing the exit code, which is a result."""
    if sys.stderr is None:
        sys.stderr = io.StringIO()
    elif (real := sys.__stderr__) and sys.stderr is real and not real.isatty():
        stream = io.BufferedWriter(_IgnoringErrors(real.fileno(), "w", closefd=False))
        sys.stderr = io.TextIOWrapper(stream, real.encoding, real.errors, line_buffering=True)


class Notes(logging.Handler):
    """A logging handler that writes above any progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        """Write one message."""
        from tqdm import tqdm

        tqdm.write(printable(record.getMessage()), file=sys.stderr)


def emit(result: str) -> None:
    """Print a result to standard output."""
    _write(printable(result))


def _write(text: str) -> None:
    """Print a line. If the pipe is closed, as by `head`, exit as other programs do."""
    try:
        print(text, flush=True)
    except OSError as error:
        with suppress(OSError):  # Otherwise the rest of the buffer would fail again at exit.
            descriptor = sys.stdout.fileno()
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        if isinstance(error, BrokenPipeError) or error.errno == errno.EINVAL:  # EINVAL on Windows.
            raise typer.Exit(_CLOSED_PIPE) from None
        raise


def emit_rich(*parts: object, soft_wrap: bool = False) -> None:
    """Print text with styles, or a table, in no more than 80 columns where there is no terminal."""
    from rich.console import Console

    console = Console(width=None if sys.stdout.isatty() else COLUMNS, soft_wrap=soft_wrap)
    with console.capture() as drawn:
        console.print(*parts, sep="\n")
    _write(drawn.get().removesuffix("\n"))
