"""False alarms against misses for `numhg verify`, at each threshold.

    python scripts/verify_tradeoff.py CORRUPTED.jsonl [--method symbolic]
    python scripts/verify_tradeoff.py --make train.json -o CORRUPTED.jsonl

The rows have `news`, `headline` and `kind`, which is `gold` for a true headline. `--make` writes
such rows from the `tune` split of a training file: those are the rows that set the threshold.
"""

import argparse
import json
import random
import re
from collections import defaultdict
from pathlib import Path

import numhg
from calc.article import read_article
from numhg.metrics.numerals import official_numerals
from numhg.training.splits import split_of

STEPS = (0, 0.005, 0.01, 0.02, 0.03, 0.05, 0.08, 0.12, 0.2, 0.3)


def corrupted(row: dict[str, str], chance: random.Random) -> dict[str, str]:
    """The true headline, and up to three wrong ones."""
    before, after = row["masked headline"].split("____")
    article, answer = read_article(row["news"]), row["ans"]
    present = official_numerals(row["news"][article.sentences[0][0] :])
    headlines = {"gold": row["headline"]}
    if others := sorted(set(present) - {answer}):
        headlines["other-number"] = before + chance.choice(others) + after
    if answer.isdigit():
        stated = {numeral.figure for numeral in article.numerals} | {int(answer)}
        reach = max(5, min(int(answer) // 2, 30))
        near = range(max(2, int(answer) - reach), int(answer) + reach)
        if absent := [number for number in near if number not in stated]:
            headlines["absent"] = f"{before}{chance.choice(absent)}{after}"
    if re.match(r"[KMB]\b", after):
        headlines["scale"] = (
            before + answer + chance.choice("KMB".replace(after[0], "")) + after[1:]
        )
    return headlines


def make(data: Path, output: Path) -> None:
    chance = random.Random(0)
    with output.open("w", encoding="utf-8") as file:
        for row in json.loads(data.read_bytes()):
            if split_of(row["news"]) == "tune":
                for kind, headline in corrupted(row, chance).items():
                    print(
                        json.dumps({"news": row["news"], "headline": headline, "kind": kind}),
                        file=file,
                    )


def digits_occur(row: dict[str, str]) -> bool:
    """The obvious baseline."""
    return set(official_numerals(row["headline"])) <= set(official_numerals(row["news"]))


def trade_off(data: Path, method: str) -> None:
    verifier = numhg.Verifier(numhg.VerifyOptions(method=method, threshold=0))
    lowest, baseline = defaultdict(list), defaultdict(list)
    for row in map(json.loads, data.read_text(encoding="utf-8").splitlines()):
        result = verifier.verify(row["news"], row["headline"])
        least = min((check.probability for check in result.numerals), default=1)
        lowest[row["kind"]].append(-1 if result.flagged else least)
        baseline[row["kind"]].append(digits_occur(row))

    def show(label: str, passed: dict[str, list[bool]]) -> None:
        shares = {kind: 100 * sum(column) / len(column) for kind, column in passed.items()}
        cells = [
            f"{share if kind == 'gold' else 100 - share:.1f}" for kind, share in shares.items()
        ]
        print(f"| {label} | {' | '.join(cells)} |")

    names = (
        f"{kind} {'passed' if kind == 'gold' else 'flagged'} ({len(c)})"
        for kind, c in lowest.items()
    )
    print(f"| Threshold | {' | '.join(names)} |\n|{'---|' * (len(lowest) + 1)}")
    for step in sorted({*STEPS, numhg.VerifyOptions.threshold}):
        label = f"{step} (default)" if step == numhg.VerifyOptions.threshold else str(step)
        show(label, {kind: [p >= step for p in column] for kind, column in lowest.items()})
    show("The digits occur in the article", baseline)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--method", choices=("ranked", "symbolic"), default="ranked")
    parser.add_argument("--make", action="store_true")
    parser.add_argument("-o", "--output", type=Path, default=Path("corrupted.jsonl"))
    arguments = parser.parse_args()
    if arguments.make:
        make(arguments.data, arguments.output)
    else:
        trade_off(arguments.data, arguments.method)
