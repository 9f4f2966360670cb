"""How `numhg verify` does on real news, on kinds of claim, and on NumHG.

    python scripts/verify_figures.py RESULTS [OTHER_RESULTS]

A folder of results holds the output of `numhg verify` for dev.jsonl, dev-slips.jsonl, kinds.jsonl,
modern-dev.jsonl, claims.jsonl, periods-and-rates.jsonl, dev-corrupted.jsonl and unrelated.jsonl,
and that of `verify_desk.py` for desk.jsonl, drafts.jsonl, filings.jsonl and the documents' cases
(as documents.jsonl), under those names. With more folders, paired differences follow.
"""

import argparse
import json
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

from calc.quantities.scanning import find_numerals
from numhg.metrics.statistics import difference, proportion

Outcomes = dict[str, dict[int | str, bool]]


def figures_in(text: str) -> list[Fraction]:
    return [numeral.value for numeral in find_numerals(text)]


def shows_right_value(row: dict) -> bool:
    """Return whether the reason, without its quotation, has a figure within 2% of the right one."""
    reason = row["reason"].partition(": “")[0]
    shown, right = (list(map(abs, figures_in(text))) for text in (reason, row["right"]))
    return any(abs(value - wanted) <= wanted / 50 for value in shown for wanted in right)


def outcomes(folder: Path) -> Outcomes:
    """For each measure, whether it holds for each row that it covers."""

    def rows(name: str) -> list[tuple[int, dict, bool]]:
        path = folder / f"{name}.jsonl"
        read = map(json.loads, path.read_bytes().splitlines() if path.exists() else ())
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
    for at, _, flagged in rows("unrelated"):
        outcomes["Unrelated: headlines flagged"][at] = flagged
    for file in ("claims", "desk", "drafts", "filings", "documents", "periods-and-rates", "kinds"):
        for at, row, flagged in rows(file):
            is_wrong = row["expect"] == "flagged"
            name = "wrong headlines flagged" if is_wrong else "true headlines passed"
            title = f"{file.title()} {row.get('part', '')}".strip()
            key = f"{row['id']} {row['draft']}" if file == "drafts" else at
            outcomes[f"{title}: {name}"][key] = flagged == is_wrong
            if "disagree" in row:
                is_right = flagged == is_wrong and row["disagree"] == row["has_disagreement"]
                outcomes[f"{title}: verdict and disagreement right"][at] = is_right
            if flagged and row.get("part") in ("arithmetic", "tables") and is_wrong:
                outcomes["Desk: flagged figures shown the right value"][at] = shows_right_value(row)
    editors = {r["news"]: r["headline"] for _, r, _ in rows("dev-corrupted") if r["kind"] == "gold"}
    for file in ("dev", "dev-slips", "modern-dev", "dev-corrupted"):
        for at, row, _ in rows(file):
            true = row.get("true") or editors.get(row["news"], row["headline"])
            offers = (numeral["corrected_headline"] for numeral in row["numerals"])
            if corrected := next(filter(None, offers), None):
                key, is_restored = f"{file} {at}", figures_in(corrected) == figures_in(true)
                outcomes["Corrections that restore the editor's figures"][key] = is_restored
                outcomes["Corrections of the editor's own headline"][key] = true == row["headline"]
    for at, row, flagged in rows("dev-corrupted"):
        is_wrong = row["kind"] != "gold"
        name = f"{row['kind']} slips flagged" if is_wrong else "true headlines passed"
        outcomes[f"NumHG: {name}"][at] = flagged == is_wrong
    return outcomes


def show(systems: list[Outcomes]) -> None:
    for name, first in systems[0].items():
        cells = []
        for results in filter(None, (system[name] for system in systems)):
            share = proportion(sum(results.values()), len(results))
            interval = f"{share.value:.1f} ({share.low:.1f} to {share.high:.1f})"
            cells.append(f"{interval}, {sum(results.values())} of {len(results)}")
        for other in filter(None, (system[name] for system in systems[1:])):
            both = [at for at in first if at in other]
            gap = difference([first[at] for at in both], [other[at] for at in both])
            cells.append(f"{gap.value:+.1f} ({gap.low:.1f} to {gap.high:.1f})")
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("results", type=Path, nargs="+")
    show([outcomes(folder) for folder in parser.parse_args().results])
