"""Fits the weights that choose among a headline model's hypotheses, on the `tune` split.

    python scripts/fit_choice.py TRAIN.json HYPOTHESES.jsonl

HYPOTHESES is a cache, made if it is absent: delete it when the headline model changes. The weights
go to numhg/weights/choice.json. The figures printed for them are cross-validated.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

import numhg
from calc.article import read_article
from mhnhg.beams import Hypothesis
from numhg.blanks.ranker import Ranker
from numhg.headlines.candidates import candidates
from numhg.headlines.choice import CHOICE_WEIGHTS, TERMS, terms
from numhg.metrics.numerals import has_only_numeral, official_numerals
from numhg.metrics.rouge import rouge
from numhg.models import shipped
from numhg.splits import split_of
from numhg.verification.checker import Checker
from numhg.verification.verifier import THRESHOLDS

# A right numeral is worth this much ROUGE-L.
NUMERAL_REWARD = 0.15
PENALTY = 1.0
FOLDS = 5

# Each candidate's terms, and its (ROUGE-L, numeral is right).
Pool = tuple[np.ndarray, np.ndarray]


def write_hypotheses(rows: list[dict[str, str]], cache: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "tune.json")
        source.write_text(json.dumps(rows))
        numhg.run_file(numhg.HeadlineWriter(), source, cache, explain=True, resume=True)


def outcomes(texts: list[str], row: dict[str, str]) -> np.ndarray:
    overlap = rouge(texts, [row["headline"]] * len(texts))["rougeL"]
    return np.array([overlap, [has_only_numeral(text, row["ans"]) for text in texts]]).T


def pool(row: dict[str, str], hypotheses: list[Hypothesis], ranker: Ranker) -> Pool:
    article = read_article(row["news"])
    found = candidates(hypotheses, Checker(article, ranker, THRESHOLDS["symbolic"]), True, True)
    faults = [(c.unsupported, len(official_numerals(c.text)) != 1, c.flagged) for c in found]
    eligible = [fault == min(faults) for fault in faults]
    table = np.array(terms(found, article.text[slice(*article.sentences[0])]))
    return table[eligible], outcomes([c.text for c in found], row)[eligible]


def fit(pools: list[Pool]) -> np.ndarray:
    """Maximise the expected reward of a softmax choice."""
    spread = np.vstack([table - table.mean(0) for table, _ in pools]).std(0) + 1e-6
    cases = [(table / spread, results @ [1, NUMERAL_REWARD]) for table, results in pools]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        value, slope = PENALTY * weights @ weights, 2 * PENALTY * weights
        for table, reward in cases:
            chance = softmax(table @ weights)
            value -= chance @ reward
            slope -= (chance * (reward - chance @ reward)) @ table
        return value, slope

    return minimize(loss, np.zeros(len(TERMS)), jac=True).x / spread


def show(label: str, results: list[np.ndarray]) -> None:
    overlap, numerals = 100 * np.mean(results, axis=0)
    print(f"| {label} | {overlap:.1f} | {numerals:.1f} |")


def main(data: Path, cache: Path) -> None:
    rows = [row for row in json.loads(data.read_bytes()) if split_of(row["news"]) == "tune"]
    if not cache.exists():
        write_hypotheses(rows, cache)
    with cache.open(encoding="utf-8") as file:
        found = [[Hypothesis(**h) for h in json.loads(line)["hypotheses"]] for line in file]
    ranker = Ranker.load(shipped("ranker", "base"))
    pools = [pool(row, hypotheses, ranker) for row, hypotheses in zip(rows, found, strict=True)]

    chosen = []
    for fold in range(FOLDS):
        weights = fit([p for index, p in enumerate(pools) if index % FOLDS != fold])
        chosen += [results[np.argmax(table @ weights)] for table, results in pools[fold::FOLDS]]
    print(f"| {len(rows)} rows | ROUGE-L | Numerals |\n|---|---|---|")
    show("The top beam", [outcomes([h[0].text], r)[0] for r, h in zip(rows, found, strict=True)])
    show("The top beam with one supported numeral", [results[0] for _, results in pools])
    show("The learned choice", chosen)
    show("The best candidate, for each measure", [results.max(0) for _, results in pools])

    weights = dict(zip(TERMS, fit(pools).round(4).tolist(), strict=True))
    CHOICE_WEIGHTS.write_text(json.dumps({"rows": len(rows), "weights": weights}, indent=2) + "\n")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
