"""The commands, and the one place where an error becomes a message and an exit code."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
import traceback
from typing import Annotated, Any

from typer import Exit, Option, Typer
from typer.core import TyperCommand

from calc.errors import InputError, NumhgError
from numhg import __version__
from numhg.cli import calculator, evaluation, jobs, training
from numhg.cli.messages import Notes, emit, ignore_stderr_failures, say

_INPUTS = (
    "text",
    "gold",
    "blank",
    "generate",
    "file",
    "targets",
    "pre_path",
    "predictions",
    "draft",
)


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse an input flag that is given twice, since the first one's rows would be lost."""
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for flag in given:
            if flag.name in _INPUTS and given.count(flag) > 1:
                raise InputError(f"{flag.opts[0]} takes one value, and was given more")
        return super().parse_args(ctx, args)


app = Typer(
    help="News headlines whose numbers are right, and can be shown to be right.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (jobs.blank, jobs.generate, jobs.verify, jobs.serve):
    app.command(cls=_Command)(command)
# So that a formula may begin with a minus sign.
app.command(cls=_Command, context_settings={"ignore_unknown_options": True})(calculator.calc)
for command in (evaluation.score, evaluation.audit, jobs.submit, jobs.hypotheses, training.train):
    app.command(cls=_Command)(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        emit(f"numhg {__version__}")
        raise Exit


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run the command line, and turn any error into a message and exit code 2."""
    # Importing torch and transformers makes a million objects. Keep the garbage collector from
    # scanning them repeatedly, and again at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    ignore_stderr_failures()
    for name in ("SIGTERM", "SIGHUP"):  # An ordinary exit removes temporary files.
        if hasattr(signal, name) and signal.getsignal(signal.Signals[name]) == signal.SIG_DFL:
            signal.signal(signal.Signals[name], lambda number, _: sys.exit(128 + number))
    # Notes on tied weights and the like are for these libraries' own users.
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    for package in ("numhg", "mhnhg"):
        logger = logging.getLogger(package)
        logger.handlers, logger.propagate = [Notes()], False
        logger.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # JSON is UTF-8, whatever the locale.
    try:
        app(prog_name="numhg")
    except NumhgError as error:
        say(f"Error: {error}")
        sys.exit(2)
    except OSError as error:
        say(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}")
        sys.exit(2)
    except Exception:  # Python's own exit code would say that a headline was flagged.
        say(f"{traceback.format_exc()}Error: numhg did not foresee this. Please report it.")
        sys.exit(2)
