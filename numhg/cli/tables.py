"""Scores and audits as tables on a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from numhg.cli.messages import emit, printable
from numhg.metrics.tables import LABELS

if TYPE_CHECKING:
    from numhg.audits.report import Audit
    from numhg.metrics.scoring import Scores
    from numhg.metrics.statistics import Estimate


def show_scores(systems: Sequence[Scores]) -> None:
    names = _short([system.name for system in systems])
    rows = ([LABELS[m], *(_cell(s.metrics[m]) for s in systems)] for m in systems[0].metrics)
    _show(["Metric (95% interval)", *names], rows)
    for name, system in zip(names[1:], systems[1:], strict=True):
        gaps = system.differences.items()
        rows = ([LABELS[m], _cell(gap, "+"), f"{gap.p_value:.3f}"] for m, gap in gaps)
        _show(["Paired", f"{names[0]} less {name}", "p"], rows)
    emit(systems[0].signature)


def show_audit(audit: Audit) -> None:
    systems = audit.systems
    names = _short([system.name for system in systems])
    for title, columns in (
        ("Kind", [{"all": s.accuracy} | s.by_group for s in systems]),
        ("Operation", [s.by_operation for s in systems]),
        ("Depth", [s.by_depth for s in systems]),
    ):
        rows = (
            [key, str(e.rows), *(_cell(c[key]) for c in columns)] for key, e in columns[0].items()
        )
        _show([title, "Rows", *names], rows)
    causes = dict.fromkeys(cause for system in systems for cause in system.causes)
    rows = ([cause, *(str(s.causes.get(cause, 0)) for s in systems)] for cause in causes)
    _show(["Cause of error", *names], rows)
    if figures := dict.fromkeys(figure for system in systems for figure in system.formulas):
        rows = (
            [f, *(_cell(s.formulas[f]) if f in s.formulas else "" for s in systems)]
            for f in figures
        )
        _show(["Formulas", *names], rows)
    for name, matrix in zip(names, (system.confusion for system in systems), strict=True):
        if matrix:
            predicted = list(
                dict.fromkeys([*matrix, *(op for row in matrix.values() for op in row)])
            )
            emit(printable(f"{name}: gold operation down, predicted across"))
            rows = (
                [gold, *(str(row.get(op, "")) for op in predicted)] for gold, row in matrix.items()
            )
            _show(["", *(operation[:4] for operation in predicted)], rows)


def _short(names: list[str]) -> list[str]:
    bare = [Path(name).name for name in names]
    return bare if len(set(bare)) == len(bare) else names


def _cell(estimate: Estimate, sign: str = "") -> str:
    return f"{estimate.value:{sign}.2f} ({estimate.low:.1f} to {estimate.high:.1f})"


def _show(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, title in enumerate(header):
        table.add_column(
            Text(printable(title)), justify="right" if index else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*map(Text, row))
    console = Console()
    Console(width=None if console.is_terminal else 200).print(table, "")
