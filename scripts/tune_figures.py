"""Headline models compared on every `tune` row, by the two terms of the `--rivals` loss.

    python scripts/tune_figures.py TRAIN.json MODEL [MODEL ...]

Differences are from the first model. The choice is among the ranker's contenders, by likelihood
alone, on the rows where the ranker is unsure or wrong.
"""

import json
import sys
from pathlib import Path

import numpy as np
from scipy.special import log_softmax

from mhnhg.runtime.likelihood import log_likelihoods
from mhnhg.text.excerpts import WINDOW
from numhg.metrics.statistics import difference
from numhg.models import Model, named, shipped
from numhg.ranking.ranker import Ranker
from numhg.training.networks import rivals
from numhg.training.splits import split_of
from numhg.training.tasks import TASKS, Fields, Window


def measures(model: Model, rows: list[Fields], contests: list[list[str]]) -> dict[str, np.ndarray]:
    """Row by row. A headline's loss is over the mean length, so that its mean is a token's."""
    pairs = [TASKS["headline"].example(model, row, Window(WINDOW)) for row in rows]
    asked = [(source, [gold, *own]) for (source, gold), own in zip(pairs, contests, strict=True)]
    scores = log_likelihoods(model.network, model.tokenizer, asked)
    length = np.mean([len(model.tokenizer(gold)["input_ids"]) for _, gold in pairs])
    choices = [log_softmax(own[1:]) for own in scores if len(own) > 1]
    return {
        "Headline loss": np.array([-own[0] / length for own in scores]),
        "The choice's loss": np.array([-own[0] for own in choices]),
        "The choice is right": np.array([own.argmax() == 0 for own in choices]),
    }


def main(data: str, *names: str) -> None:
    rows = [row for row in json.loads(Path(data).read_bytes()) if split_of(row["news"]) == "tune"]
    ranker = Ranker.load(shipped("ranker", "base"))
    examples = [tuple(str(row.get(field, "")) for field in rivals.FIELDS) for row in rows]
    contests = [rivals.contest(ranker, example) for example in examples]
    first: dict[str, np.ndarray] = {}
    for name in names:
        print(name)
        model = Model("headline", named(name, "headline"), "auto")
        for label, values in measures(model, rows, contests).items():
            gap = difference(values.tolist(), first.setdefault(label, values).tolist())
            less = f"{gap.value / 100:+.3f} ({gap.low / 100:.3f} to {gap.high / 100:.3f})"
            print(f"  {label}, {len(values)} rows: {values.mean():.3f}, {less}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
