"""Scores as tables."""

from collections.abc import Iterator, Sequence

from numhg.metrics.scoring import Scores
from numhg.metrics.typesetting import Table

LABELS = {
    "accuracy": "Accuracy",
    "value_accuracy": "Value match",
    "numeral_accuracy.overall": "Numerals",
    "numeral_accuracy.copy": "Copy",
    "numeral_accuracy.reasoning": "Reasoning",
    "holds_gold_numeral": "Holds it",
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
    "bertscore.p": "BERTScore P",
    "bertscore.r": "BERTScore R",
    "bertscore.f1": "BERTScore F1",
    "moverscore": "MoverScore",
}


def by_system(systems: Sequence[Scores]) -> Table:
    """A row for each system, as papers have it."""
    header = ["System", *(LABELS[name] for name in systems[0].metrics)]
    return Table(
        "Scores, with 95% intervals", header, [[s.label, *s.metrics.values()] for s in systems]
    )


def by_metric(systems: Sequence[Scores]) -> Iterator[Table]:
    first, *others = systems
    header = ["Metric (95% interval)", *(system.label for system in systems)]
    yield Table(
        "Scores", header, [[LABELS[m], *(s.metrics[m] for s in systems)] for m in first.metrics]
    )
    for other in others:
        header = ["Paired", f"{first.label} less {other.label}", "p"]
        gaps = other.differences.items()
        yield Table("Differences", header, [[LABELS[m], d, f"{d.p_value:.3f}"] for m, d in gaps])
