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

from mhnhg.search.scoring import log_likelihoods
from mhnhg.text.excerpts import WINDOW
from mhnhg.training.examples import TextPair
from numhg.metrics.statistics import difference
from numhg.model_choice import named, shipped
from numhg.models import Model
from numhg.ranking.ranker import Ranker
from numhg.training.networks.language_models import choices_for, with_blank
from numhg.training.splits import split_of
from numhg.training.tasks import Fields, text_pair


def measures(model: Model, rows: list[Fields], contests: list[list[str]]) -> dict[str, np.ndarray]:
    """Row by row. A headline's loss is over the mean length, so that its mean is a token's."""
    pairs = [text_pair(model, row, WINDOW) for row in rows]
    asked = [
        (pair.source, [pair.target, *rivals]) for pair, rivals in zip(pairs, contests, strict=True)
    ]
    scores = log_likelihoods(model.network, model.tokenizer, asked)
    length = np.mean([len(model.tokenizer(pair.target)["input_ids"]) for pair in pairs])
    choices = [log_softmax(row[1:]) for row in scores if len(row) > 1]
    return {
        "Headline loss": np.array([-row[0] / length for row in scores]),
        "The choice's loss": np.array([-row[0] for row in choices]),
        "The choice is right": np.array([row.argmax() == 0 for row in choices]),
    }


def main(data: str, *names: str) -> None:
    rows = [row for row in json.loads(Path(data).read_bytes()) if split_of(row["news"]) == "tune"]
    ranker = Ranker.load(shipped("ranker", "base"))
    blanks = (with_blank(TextPair("", ""), row | {"ans": str(row["ans"])}) for row in rows)
    contests = [choices_for(ranker, blank) for blank in blanks]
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
