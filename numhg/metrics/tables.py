"""Scores as rows for a paper."""

import re
from collections.abc import Sequence

from numhg.metrics.scoring import Scores

LABELS = {
    "accuracy": "Accuracy",
    "value_accuracy": "Value match",
    "numeral_accuracy.overall": "Numerals",
    "numeral_accuracy.copy": "Copy",
    "numeral_accuracy.reasoning": "Reasoning",
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
    "bertscore.p": "BERTScore P",
    "bertscore.r": "BERTScore R",
    "bertscore.f1": "BERTScore F1",
    "moverscore": "MoverScore",
}
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}


def markdown(systems: Sequence[Scores]) -> str:
    header, *rows = _cells(systems)
    rows = [[re.sub(r"[\\`*_|<\[]", r"\\\g<0>", cell) for cell in row] for row in rows]
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
    return "\n".join([*lines, "", f"`{systems[0].signature}`"])


def latex(systems: Sequence[Scores]) -> str:
    def escaped(cell: str) -> str:
        return re.sub(r"[\\~^&%$#_{}]", lambda m: _LATEX.get(m[0], "\\" + m[0]), cell)

    header, *rows = (" & ".join(map(escaped, row)) + r" \\" for row in _cells(systems))
    return "\n".join([f"% {systems[0].signature}", f"% {header}", *rows])


def _cells(systems: Sequence[Scores]) -> list[list[str]]:
    rows = [
        [" ".join(s.name.split()), *(f"{e.value:.2f}" for e in s.metrics.values())] for s in systems
    ]
    return [["System", *(LABELS[name] for name in systems[0].metrics)], *rows]
