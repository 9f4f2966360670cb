"""The score job."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from calc.errors import InputError
from numhg.metrics.inputs import Gold, Predictions, read_gold, read_systems, with_official_numerals
from numhg.metrics.numerals import has_only_numeral, same_value
from numhg.metrics.statistics import RESAMPLES, Difference, Estimate, difference, estimate
from numhg.options import METRICS, Device, ScoredTask, check_choice
from numhg.records.fields import ReadOptions
from numhg.version import __version__

# A metric's score for each row, from 0 to 1. None where it does not apply.
RowScores = dict[str, Sequence[float | None]]
_SETTINGS = {
    "rouge": "rouge:f1,stem,lsum,untrained-punkt,rouge-score-{}",
    "bertscore": "bertscore:roberta-large,L17,no-idf,rescaled,no-leading-space,bert-score-{}",
    "moverscore": "moverscore:v2,distilbert-base-uncased,idf,pot-{}",
}
_LIBRARIES = {"rouge": "rouge-score", "bertscore": "bert-score", "moverscore": "pot"}


@dataclass(frozen=True)
class Scores:
    """One system's results. Metrics have names such as `rougeL` and `bertscore.f1`."""

    name: str
    signature: str
    metrics: dict[str, Estimate]
    per_row: RowScores
    differences: dict[str, Difference]
    """The first system less this one. Empty for the first."""

    def rows(self) -> Iterator[dict[str, Any]]:
        """Each row's scores, on a 0-100 scale."""
        for number, values in enumerate(zip(*self.per_row.values(), strict=True), 1):
            scaled = (None if value is None else round(100 * value, 4) for value in values)
            yield {"row": number, "system": self.name} | dict(
                zip(self.per_row, scaled, strict=True)
            )

    def as_dict(self) -> dict[str, Any]:
        result = {"system": self.name, "rows": len(next(iter(self.per_row.values())))}
        result |= _nested({name: round(e.value, 4) for name, e in self.metrics.items()})
        intervals = {name: [round(e.low, 4), round(e.high, 4)] for name, e in self.metrics.items()}
        result["intervals"] = _nested(intervals)
        if self.differences:
            result["first_less_this"] = _nested(
                {
                    name: {
                        "difference": round(d.value, 4),
                        "interval": [round(d.low, 4), round(d.high, 4)],
                        "p_value": round(d.p_value, 4),
                    }
                    for name, d in self.differences.items()
                }
            )
        return result | {"signature": self.signature}


def score(
    predictions: str | Path | Sequence[str | Path],
    gold: str | Path,
    *,
    task: ScoredTask | None = None,
    metrics: Sequence[str] = METRICS,
    operations: str | Path | None = None,
    official_numerals: tuple[str | Path, str | Path] | None = None,
    device: Device = "auto",
    seed: int = 0,
    read: ReadOptions | None = None,
) -> list[Scores]:
    """Score each file of predictions, and compare the first with each of the others.

    `official_numerals` is the official scorer's two files: gold numerals, and their types.
    """
    if seed < 0:
        raise InputError(f"seed must be at least 0, not {seed}")
    truth = read_gold(gold, task, operations, read)
    if official_numerals:
        truth = with_official_numerals(truth, *official_numerals, read)
    systems = read_systems(predictions, truth, read)
    rows = score_rows(systems, truth, metrics, device)
    signature = _signature(truth, metrics, seed)
    present = [
        {name: [v for v in column if v is not None] for name, column in r.items()} for r in rows
    ]
    return [
        Scores(
            system.name,
            signature,
            {name: estimate(column, seed) for name, column in own.items() if column},
            per_row,
            {
                n: difference(present[0][n], c, seed)
                for n, c in own.items()
                if c and own is not present[0]
            },
        )
        for system, per_row, own in zip(systems, rows, present, strict=True)
    ]


def score_rows(
    systems: Sequence[Predictions], gold: Gold, metrics: Sequence[str], device: Device
) -> list[RowScores]:
    if not metrics:
        raise InputError(f"choose at least one metric of {', '.join(METRICS)}")
    for metric in metrics:
        check_choice("a metric", metric, METRICS)
    texts, references = [system.texts for system in systems], [row.text for row in gold.rows]
    if gold.task == "blank":
        return [
            {
                "accuracy": [float(a == b) for a, b in zip(own, references, strict=True)],
                "value_accuracy": [
                    float(same_value(*pair)) for pair in zip(own, references, strict=True)
                ],
            }
            for own in texts
        ]
    parts: list[Sequence[Any]] = []
    if "numerals" in metrics:
        parts.append([_numeral_accuracy(own, gold) for own in texts])
    if "rouge" in metrics:
        from numhg.metrics.rouge import rouge

        parts.append([rouge(own, references) for own in texts])
    if "bertscore" in metrics:
        from numhg.metrics.bertscore import bertscore

        parts.append(bertscore(texts, references, device))
    if "moverscore" in metrics:
        from numhg.metrics.moverscore import moverscore

        parts.append(moverscore(texts, references, device))
    return [{k: v for part in own for k, v in part.items()} for own in zip(*parts, strict=True)]


def _numeral_accuracy(headlines: Sequence[str], gold: Gold) -> RowScores:
    pairs = list(zip(headlines, gold.rows, strict=True))
    right = [float(has_only_numeral(headline, row.numeral)) for headline, row in pairs]
    scores: RowScores = {"numeral_accuracy.overall": right}
    if all(row.is_copy is not None for row in gold.rows):
        for name, is_copy in (("copy", True), ("reasoning", False)):
            scores[f"numeral_accuracy.{name}"] = [
                value if row.is_copy == is_copy else None
                for value, row in zip(right, gold.rows, strict=True)
            ]
    return scores


def _signature(gold: Gold, metrics: Sequence[str], seed: int) -> str:
    parts = [f"task:{gold.task}", f"rows:{len(gold.rows)}", f"gold:{gold.digest()}"]
    if gold.task == "blank":
        parts.append("match:exact-string")
    else:
        if "numerals" in metrics:
            is_split = all(row.is_copy is not None for row in gold.rows)
            parts.append(f"numerals:{gold.numerals_from},{'by-type' if is_split else 'no-types'}")
        parts += [_SETTINGS[m].format(version(_LIBRARIES[m])) for m in _SETTINGS if m in metrics]
    return "|".join([*parts, f"bootstrap:{RESAMPLES},seed-{seed}", f"numhg:{__version__}"])


def _nested(flat: dict[str, Any]) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for name, value in flat.items():
        group, _, part = name.partition(".")
        if part:
            nested.setdefault(group, {})[part] = value
        else:
            nested[group] = value
    return nested
