"""Scores as tables."""

from collections.abc import Iterator, Sequence

from numhg.metrics.scoring import Scores
from numhg.metrics.typesetting import Cell, Table, with_p_value

LABELS = {
    "accuracy": "Accuracy",
    "value_accuracy": "Accuracy by value",
    "numeral_accuracy.overall": "Numeral accuracy",
    "numeral_accuracy.copy": "Numeral accuracy, copy",
    "numeral_accuracy.reasoning": "Numeral accuracy, reasoning",
    "holds_gold_numeral": "Contains gold numeral",
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
    "bertscore.p": "BERTScore P",
    "bertscore.r": "BERTScore R",
    "bertscore.f1": "BERTScore F1",
    "moverscore": "MoverScore",
    "faithfulness.headlines": "Faithful headlines",
    "faithfulness.numerals": "Faithful numerals",
}


def by_system(systems: Sequence[Scores]) -> Table:
    """Return the scores with a row for each system, as papers print them."""
    metrics = _metrics(systems)
    header = ["System", *(LABELS[metric] for metric in metrics)]
    rows = [[s.name, *(s.metrics.get(metric, "") for metric in metrics)] for s in systems]
    return Table("Scores, with 95% intervals", header, rows, best_in="column")


def by_metric(systems: Sequence[Scores]) -> Table:
    """Return the scores with a row for each metric, which fits a terminal."""
    header = ["Metric (95% interval)", *(system.name for system in systems)]
    rows = [[LABELS[m], *(s.metrics.get(m, "") for s in systems)] for m in _metrics(systems)]
    return Table("Scores, with 95% intervals", header, rows, best_in="row")


def differences(systems: Sequence[Scores]) -> Iterator[Table]:
    """Yield the first system's paired differences from each of the others."""
    first, *others = systems
    for other in others:
        name = f"{first.name} minus {other.name}"
        rows: list[list[Cell]] = [
            [LABELS[metric], *with_p_value(gap)] for metric, gap in other.differences.items()
        ]
        yield Table(f"{name}, with paired 95% intervals", ["Metric", name, "p"], rows)


def _metrics(systems: Sequence[Scores]) -> list[str]:
    """Return the metrics that any system has. A system with no numerals lacks one."""
    return [metric for metric in LABELS if any(metric in system.metrics for system in systems)]
