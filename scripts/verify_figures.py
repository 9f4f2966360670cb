"""How `numhg verify` does on real news, on kinds of claim, and on NumHG.

    python scripts/verify_figures.py RESULTS [OTHER_RESULTS]

A folder of results holds the output of `numhg verify` for dev.jsonl, dev-slips.jsonl, kinds.jsonl,
modern-dev.jsonl, claims.jsonl, periods-and-rates.jsonl and dev-corrupted.jsonl, and that of
`verify_desk.py` for desk.jsonl, under those names. With more folders, paired differences follow.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

from numhg.metrics.statistics import difference, proportion

Outcomes = dict[str, dict[int, bool]]


def outcomes(folder: Path) -> Outcomes:
    """For each measure, whether it holds for each row that it covers."""

    def rows(name: str) -> list[tuple[int, dict, bool]]:
        read = map(json.loads, (folder / f"{name}.jsonl").read_bytes().splitlines())
        return [(i, r, r["verdict"] in ("doubtful", "unsupported")) for i, r in enumerate(read)]

    outcomes: Outcomes = defaultdict(dict)
    passed = set()
    for at, row, flagged in rows("dev"):
        outcomes["Real news: true headlines passed"][at] = not flagged
        corrected = any(numeral["corrected_headline"] for numeral in row["numerals"])
        outcomes["Real news: true headlines given a correction"][at] = corrected
        passed |= set() if flagged else {row["headline"]}
    for at, row, flagged in rows("dev-slips"):
        if row["true"] in passed:
            outcomes[f"Real news: {row['kind']} slips flagged"][at] = flagged
    for at, _, flagged in rows("modern-dev"):
        outcomes["Modern news: true headlines passed"][at] = not flagged
    for file in ("claims", "desk", "periods-and-rates", "kinds"):
        for at, row, flagged in rows(file):
            is_wrong = row["expect"] == "flagged"
            name = "wrong headlines flagged" if is_wrong else "true headlines passed"
            outcomes[f"{file.title()}: {name}"][at] = flagged == is_wrong
    for at, row, flagged in rows("dev-corrupted"):
        is_wrong = row["kind"] != "gold"
        name = f"{row['kind']} slips flagged" if is_wrong else "true headlines passed"
        outcomes[f"NumHG: {name}"][at] = flagged == is_wrong
    return outcomes


def show(systems: list[Outcomes]) -> None:
    for name, first in systems[0].items():
        cells = []
        for results in (system[name] for system in systems):
            share = proportion(sum(results.values()), len(results))
            interval = f"{share.value:.1f} ({share.low:.1f} to {share.high:.1f})"
            cells.append(f"{interval}, {sum(results.values())} of {len(results)}")
        for other in (system[name] for system in systems[1:]):
            both = sorted(first.keys() & other.keys())
            gap = difference([first[at] for at in both], [other[at] for at in both])
            cells.append(f"{gap.value:+.1f} ({gap.low:.1f} to {gap.high:.1f})")
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("results", type=Path, nargs="+")
    show([outcomes(folder) for folder in parser.parse_args().results])
