"""A table of text and estimates, as Markdown and as LaTeX. Users' names stay text in both."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from anyascii import anyascii

from numhg.metrics.statistics import Difference, Estimate

Cell = str | Estimate
_COMMANDS = {
    "\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum",
    "<": "textless", ">": "textgreater", "|": "textbar",
}  # fmt: skip
_BEYOND_LATEX = re.compile(r"[^ -~À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿ]")  # With no package loaded.


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]


def as_text(cell: Cell, interval: bool = True) -> str:
    if isinstance(cell, str):
        return " ".join(cell.split())
    value = f"{cell.value:+.2f}" if isinstance(cell, Difference) else f"{cell.value:.2f}"
    return f"{value} ({cell.low:.1f} to {cell.high:.1f})" if interval else value


def markdown(table: Table, intervals: bool = True) -> str:
    def escaped(cell: Cell) -> str:
        return re.sub(r"[\\`*_|<\[&~$]", r"\\\g<0>", as_text(cell, intervals))

    rows = (table.header, ["---"] * len(table.header), *table.rows)
    return "\n".join(f"| {' | '.join(map(escaped, row))} |" for row in rows)


def latex(table: Table) -> str:
    """A whole table, which needs no package. Each interval stands beneath its value."""
    lines = [" & ".join(map(_latex, row)) + r" \\" for row in (table.header, *table.rows)]
    return "\n".join(
        [
            r"\begin{table*}",
            r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
            rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}",
            *(r"\hline", lines[0], r"\hline", *lines[1:], r"\hline"),
            r"\end{tabular}",
            rf"\caption{{{_escaped(table.title)}}}",
            r"\end{table*}",
        ]
    )


def _latex(cell: Cell) -> str:
    if isinstance(cell, str):
        return _escaped(cell)
    interval = rf"\tiny (${cell.low:.1f}$, ${cell.high:.1f}$)"
    return rf"\shortstack[r]{{${as_text(cell, interval=False)}$\\ {interval}}}"


def _escaped(text: str) -> str:
    text = _BEYOND_LATEX.sub(lambda m: anyascii(m[0]), as_text(text))
    text = re.sub(
        r"[\\~^<>|&%$#_{}]",
        lambda m: rf"\{_COMMANDS[m[0]]}{{}}" if m[0] in _COMMANDS else "\\" + m[0],
        text,
    )
    return "{}" + text if text.startswith(("[", "*")) else text  # Or they would modify a `\\`.
