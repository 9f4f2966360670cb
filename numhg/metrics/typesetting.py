"""A table of text and estimates, as Markdown and as LaTeX. Users' names stay text in both."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from anyascii import anyascii

from numhg.metrics.statistics import Difference, Estimate

Cell = str | Estimate
_TITLE_WIDTH = 10
_COMMANDS = {
    "\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum",
    "<": "textless", ">": "textgreater", "|": "textbar",
}  # fmt: skip
_BEYOND_LATEX = re.compile(r"[^ -~À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿ]")  # With no package loaded.


@dataclass(frozen=True)
class Table:
    """A table of texts and estimates, ready to be printed in any form."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    best_in: Literal["row", "column"] | None = None
    """Where the systems' scores stand side by side, so that the highest can be set in bold."""


def with_p_value(gap: Difference) -> tuple[Difference, str]:
    """Return a difference's two cells."""
    return gap, f"{gap.p_value:.3f}" if gap.p_value >= 0.001 else "<0.001"


def as_text(cell: Cell) -> str:
    """Return a cell on one line, with its interval."""
    if isinstance(cell, str):
        return " ".join(cell.split())
    return f"{_value(cell)} ({cell.low:.1f} to {cell.high:.1f})"


def _value(cell: Estimate) -> str:
    return f"{cell.value:+.2f}" if isinstance(cell, Difference) else f"{cell.value:.2f}"


def markdown(table: Table) -> str:
    """Return a table in GitHub's Markdown."""

    def escaped(cell: Cell) -> str:
        return re.sub(r"[\\`*_|<\[&~$]", r"\\\g<0>", as_text(cell))

    rows = (table.header, ["---"] * len(table.header), *table.rows)
    return "\n".join(f"| {' | '.join(map(escaped, row))} |" for row in rows)


def latex(table: Table) -> str:
    """Return a whole table, which needs booktabs. Each interval stands beneath its value."""
    header = [_escaped(table.header[0]), *map(_stacked, table.header[1:])]
    rows = [
        [_latex(cell, _is_best(table, cell, row, column)) for column, cell in enumerate(row)]
        for row in table.rows
    ]
    first, *lines = (" & ".join(cells) + r" \\" for cells in (header, *rows))
    return "\n".join(
        [
            r"\begin{table*}",
            r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
            rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}",
            *(r"\toprule", first, r"\midrule", *lines, r"\bottomrule"),
            r"\end{tabular}",
            rf"\caption{{{_escaped(table.title)}}}",
            r"\end{table*}",
        ]
    )


def _is_best(table: Table, cell: Cell, row: Sequence[Cell], column: int) -> bool:
    """Return whether a score is the highest of several, as they are printed."""
    if not table.best_in or type(cell) is not Estimate:
        return False
    rivals = row if table.best_in == "row" else [other[column] for other in table.rows]
    values = [round(rival.value, 2) for rival in rivals if type(rival) is Estimate]
    return len(values) > 1 and round(cell.value, 2) == max(values)


def _stacked(title: str) -> str:
    """Break a column's title into lines, so that the table fits a page."""
    lines = textwrap.wrap(title, _TITLE_WIDTH, break_long_words=False, break_on_hyphens=False)
    joined = r"\\ ".join(map(_escaped, lines))
    return rf"\shortstack[r]{{{joined}}}" if lines[1:] else joined


def _latex(cell: Cell, is_bold: bool) -> str:
    if isinstance(cell, str):
        return _escaped(cell)
    value = rf"\mathbf{{{_value(cell)}}}" if is_bold else _value(cell)
    return rf"\shortstack[r]{{${value}$\\ \tiny (${cell.low:.1f}$, ${cell.high:.1f}$)}}"


def _escaped(text: str) -> str:
    text = _BEYOND_LATEX.sub(lambda m: anyascii(m[0]), as_text(text))
    text = re.sub(
        r"[\\~^<>|&%$#_{}]",
        lambda m: rf"\{_COMMANDS[m[0]]}{{}}" if m[0] in _COMMANDS else "\\" + m[0],
        text,
    )
    return "{}" + text if text.startswith(("[", "*")) else text  # Or they would modify a `\\`.
