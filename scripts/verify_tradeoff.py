"""False alarms against misses for `numhg verify`, at each threshold.

    python scripts/verify_tradeoff.py CORRUPTED.jsonl [--method symbolic]

The rows have `news`, `headline` and `kind`, which is `gold` for a true headline.
`make_slips.py` writes such rows from training files, which set `symbolic`'s threshold.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import numhg
from numhg.metrics.numerals import official_numerals

STEPS = (0.01, 0.03, 0.1, 0.3, 0.7, 0.85)


def digits_occur(row: dict[str, str]) -> bool:
    """The obvious baseline."""
    return set(official_numerals(row["headline"])) <= set(official_numerals(row["news"]))


def trade_off(data: Path, method: str) -> None:
    verifier = numhg.Verifier(numhg.VerifyOptions(method=method, threshold=0))
    lowest, baseline = defaultdict(list), defaultdict(list)
    for row in map(json.loads, data.read_text(encoding="utf-8").splitlines()):
        result = verifier.verify(row["news"], row["headline"], row.get("date"))
        least = min((check.probability for check in result.numerals), default=1)
        least = least if result.support is None else result.support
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
    arguments = parser.parse_args()
    trade_off(arguments.data, arguments.method)
