"""The calculator's coverage of a labelled file and, given predictions, their calibration.

    python scripts/blank_figures.py GOLD.json [PREDICTIONS.json]

PREDICTIONS is the output of `numhg blank --explain`.
"""

import json
import sys
from pathlib import Path

import numpy as np

from calc.article import read_article
from calc.derivations.listing import derivations
from calc.formulas.evaluation import gives
from numhg.metrics.statistics import difference
from numhg.model_choice import shipped
from numhg.ranking.ranker import Ranker
from numhg.ranking.scorer import Question
from numhg.training.tasks import only_slot

BINS = 10


def show(label: str, values: list[bool] | np.ndarray) -> None:
    print(f"{label}: {100 * np.mean(values):.2f}% of {len(values)} rows")


def main(gold: Path, predictions: Path | None = None) -> None:
    rows, ranker = json.loads(gold.read_bytes()), Ranker.load(shipped("ranker", "base"))
    answers = [str(row["ans"]) for row in rows]
    ranked = []
    for row in rows:
        article = read_article(row["news"])
        question = Question(article, only_slot(row["masked headline"]), derivations(article))
        ranked.append([option.text for option in ranker.rank(question)])
    show(
        "Gold formulas that give the gold answer",
        [gives(r["calculation"], str(r["ans"])) for r in rows],
    )
    for label, top in (
        ("listed", None),
        ("in the ranker's top five", 5),
        ("the ranker's first", 1),
    ):
        hits = [answer in texts[:top] for answer, texts in zip(answers, ranked, strict=True)]
        show(f"The gold answer is {label}", hits)
    print(f"Distinct values a row: {np.mean([len(texts) for texts in ranked]):.1f}")
    if predictions is None:
        return

    written = json.loads(predictions.read_bytes())
    right = np.array([row["ans"] == answer for row, answer in zip(written, answers, strict=True)])
    gain = difference(right.tolist(), hits)
    print(f"The networks add {gain.value:.2f} ({gain.low:.2f} to {gain.high:.2f})")
    confidence = np.array([row["confidence"] for row in written])
    for coverage in (80, 90):
        surest = np.argsort(-confidence)[: len(rows) * coverage // 100]
        show(f"Right, among the surest {coverage}%", right[surest])
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    error = np.abs(np.bincount(bins, confidence - right)).sum() / len(rows)
    print(f"Expected calibration error, {BINS} bins: {100 * error:.2f} points")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
