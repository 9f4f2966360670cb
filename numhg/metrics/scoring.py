"""The score job."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from importlib.metadata import version
from typing import Any

from calc.arguments import check_choice
from calc.errors import InputError
from numhg.metrics.faithfulness import CheckedHeadline, Faithfulness
from numhg.metrics.gold import Gold
from numhg.metrics.inputs import read_inputs
from numhg.metrics.numerals import has_only_numeral, holds_numeral, same_value
from numhg.metrics.predictions import Predictions
from numhg.metrics.statistics import (
    RESAMPLES,
    Counts,
    Difference,
    Estimate,
    difference,
    difference_of_ratios,
    estimate,
    ratio,
)
from numhg.metrics.systems import Systems
from numhg.options import METRICS, Device, ScoredTask
from numhg.records.fields import ReadOptions
from numhg.records.python_lists import Rows
from numhg.version import __version__

# A metric's score for each row, from 0 to 1. None where it does not apply.
RowScores = dict[str, Sequence[float | None]]
# For each metric that has a module of its name: its settings, and the library that computes it.
_BY_LIBRARY = {
    "rouge": ("f1,stem,lsum,untrained-punkt", "rouge-score"),
    "bertscore": ("roberta-large,L17,no-idf,rescaled,no-leading-space", "bert-score"),
    "moverscore": ("v2,distilbert-base-uncased,idf", "scipy"),
}
_FAITHFUL_NUMERALS = "faithfulness.numerals"


@dataclass(frozen=True)
class Scores:
    """One system's results. Metrics have names such as `rougeL` and `bertscore.f1`."""

    name: str
    """The name that was given, or else its file's stem."""
    signature: str
    metrics: dict[str, Estimate]
    per_row: RowScores
    differences: dict[str, Difference]
    """The first system minus this one. Empty for the first."""

    def rows(self) -> Iterator[dict[str, Any]]:
        """Yield each row's scores, on a scale from 0 to 100."""
        for number, values in enumerate(zip(*self.per_row.values(), strict=True), 1):
            scaled = (None if value is None else round(100 * value, 4) for value in values)
            scores = dict(zip(self.per_row, scaled, strict=True))
            yield {"row": number, "system": self.name} | scores

    def as_dict(self) -> dict[str, Any]:
        """Return the scores, intervals and differences, as `--json` prints them."""
        result: dict[str, Any] = {"system": self.name}
        result["rows"] = len(next(iter(self.per_row.values())))
        result |= _nested({name: round(e.value, 4) for name, e in self.metrics.items()})
        result["intervals"] = _nested({name: _interval(e) for name, e in self.metrics.items()})
        if self.differences:
            result["first_less_this"] = _nested({n: _gap(d) for n, d in self.differences.items()})
        return result | {"signature": self.signature}


def score(
    predictions: Systems,
    gold: Rows | None = None,
    *,
    articles: Rows | None = None,
    task: ScoredTask | None = None,
    metrics: Sequence[str] = METRICS,
    operations: Rows | None = None,
    official_numerals: tuple[Rows, Rows] | None = None,
    device: Device = "auto",
    seed: int = 0,
    read: ReadOptions | None = None,
    names: Sequence[str] = (),
) -> list[Scores]:
    """Score each system's predictions, and compare the first with each of the others.

    `gold` gives the official metrics, and `articles` gives faithfulness. Either may be left out.
    `official_numerals` is the official scorer's two files: gold numerals, and their types.
    """
    if seed < 0:
        raise InputError(f"seed must be at least 0, not {seed}")
    inputs = read_inputs(
        predictions,
        gold,
        articles,
        task=task,
        operations=operations,
        read=read,
        names=names,
        official_numerals=official_numerals,
    )
    systems, settings = inputs.systems, []
    rows: list[RowScores] = [{} for _ in systems]
    numerals: list[Counts] = [[] for _ in systems]
    if inputs.gold:
        rows = score_rows(systems, inputs.gold, metrics, device)
        settings += _gold_settings(inputs.gold, metrics)
    if inputs.articles:
        faithfulness = Faithfulness(inputs.articles, device)
        checked = list(map(faithfulness.check, systems))
        rows = [so_far | _faithfulness(its) for so_far, its in zip(rows, checked, strict=True)]
        numerals = [[(h.supported_numerals, len(h.numerals)) for h in its] for its in checked]
        settings += [f"articles:{inputs.articles.digest_of_articles()}", faithfulness.signature()]
    scope = [
        f"task:{inputs.gold.task if inputs.gold else 'generate'}",
        f"rows:{len(systems[0].texts)}",
    ]
    ending = [f"bootstrap:{RESAMPLES},seed-{seed}", f"numhg:{__version__}"]
    signature = "|".join([*scope, *settings, *ending])
    first, *others = map(_Measured, rows, numerals)
    differences = [{}, *(first.minus(other, seed) for other in others)]
    return [
        Scores(system.name, signature, measured.estimates(seed), measured.per_row, gaps)
        for system, measured, gaps in zip(systems, (first, *others), differences, strict=True)
    ]


@dataclass(frozen=True)
class _Measured:
    """One system's scores for each row.

    A metric is the mean of its rows, except faithful numerals, which is a share of all numerals.
    """

    per_row: RowScores
    numerals: Counts

    def estimates(self, seed: int) -> dict[str, Estimate]:
        return {
            name: ratio(self.numerals, seed) if name == _FAITHFUL_NUMERALS else estimate(rows, seed)
            for name, rows in _applicable(self.per_row).items()
        }

    def minus(self, other: "_Measured", seed: int) -> dict[str, Difference]:
        ours, theirs = _applicable(self.per_row), _applicable(other.per_row)
        return {
            name: difference_of_ratios(self.numerals, other.numerals, seed)
            if name == _FAITHFUL_NUMERALS
            else difference(ours[name], theirs[name], seed)
            for name in ours
            if name in theirs
        }


def _faithfulness(headlines: Sequence[CheckedHeadline]) -> RowScores:
    return {
        "faithfulness.headlines": [float(headline.passes) for headline in headlines],
        _FAITHFUL_NUMERALS: [
            h.supported_numerals / len(h.numerals) if h.numerals else None for h in headlines
        ],
    }


def _applicable(scores: RowScores) -> dict[str, list[float]]:
    present = {name: [v for v in column if v is not None] for name, column in scores.items()}
    return {name: column for name, column in present.items() if column}


def score_rows(
    systems: Sequence[Predictions], gold: Gold, metrics: Sequence[str], device: Device
) -> list[RowScores]:
    """Return each system's score on each metric for each row."""
    if not metrics:
        raise InputError(f"choose at least one metric of {', '.join(METRICS)}")
    for metric in metrics:
        check_choice("a metric", metric, METRICS)
    texts, references = [system.texts for system in systems], [row.text for row in gold.rows]
    if gold.task == "blank":
        matches = {"accuracy": operator.eq, "value_accuracy": same_value}
        return [
            {
                name: list(map(float, map(match, answers, references)))
                for name, match in matches.items()
            }
            for answers in texts
        ]
    scores = [
        _numeral_accuracy(headlines, gold) if "numerals" in metrics else {} for headlines in texts
    ]
    if "rouge" in metrics:
        from numhg.metrics.rouge import warn_of_unread_rows

        warn_of_unread_rows("the gold", references)
        for system in systems:
            warn_of_unread_rows(system.name, system.texts)
    for name in (name for name in _BY_LIBRARY if name in metrics):
        measure = getattr(import_module(f"numhg.metrics.{name}"), name)  # Each is slow to import.
        for so_far, more in zip(scores, measure(texts, references, device), strict=True):
            so_far |= more
    return scores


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
    holds = (holds_numeral(headline, row.numeral) for headline, row in pairs)
    return scores | {"holds_gold_numeral": list(map(float, holds))}


def _gold_settings(gold: Gold, metrics: Sequence[str]) -> list[str]:
    """Return the parts of the signature that describe the gold and the metrics that use it."""
    parts = [f"gold:{gold.digest()}"]
    if gold.task == "blank":
        parts.append("match:exact-string")
    else:
        if "numerals" in metrics:
            is_split = all(row.is_copy is not None for row in gold.rows)
            parts.append(f"numerals:{gold.numerals_from},{'by-type' if is_split else 'no-types'}")
        for name, (settings, library) in _BY_LIBRARY.items():
            parts += [f"{name}:{settings},{library}-{version(library)}"] if name in metrics else []
    return parts


def _interval(mean: Estimate) -> list[float]:
    return [round(mean.low, 4), round(mean.high, 4)]


def _gap(gap: Difference) -> dict[str, Any]:
    value, p_value = round(gap.value, 4), round(gap.p_value, 4)
    return {"difference": value, "interval": _interval(gap), "p_value": p_value}


def _nested(flat: dict[str, Any]) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for name, value in flat.items():
        group, _, part = name.partition(".")
        if part:
            nested.setdefault(group, {})[part] = value
        else:
            nested[group] = value
    return nested
