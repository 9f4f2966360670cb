"""What MH-NHG's parts add to `--method base`, with `--numerals one`, on the same rows.

    python scripts/ablation.py GOLD.json WORK_FOLDER [--rows 500] [--size base] [--model DIR]

The model's hypotheses must vote, as a `shared` one's do. WORK_FOLDER keeps the finished rows, so a
run resumes, and several processes can share one. Each step's headlines end up there as a text file,
for `numhg score`.
"""

import argparse
import copy
import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

import numhg
from calc.intake import take_article
from mhnhg.search.requests import SEARCHES, Hypothesis, Node
from mhnhg.text.spelling import unfold
from numhg.headlines.drafting import Drafter, folders_for
from numhg.headlines.gathering import Gatherer
from numhg.headlines.hypotheses import given_nodes
from numhg.headlines.plans import Planner
from numhg.headlines.polling import poll
from numhg.headlines.pool import Pool
from numhg.headlines.style import in_style
from numhg.metrics.statistics import difference

Rows = list[dict[str, str]]
CHUNK = 20
OTHERS_ROWS, GOLD_ROWS = 500, 100
KINDS = [*SEARCHES.split(","), "cool-sampling"]
# Each step, and the one that it is compared with.
PAIRS = [
    *((step, "base") for step in ("base", "fusion", "choice", "mhnhg", "others", *KINDS)),
    ("mhnhg", "choice"),
    ("mhnhg", "others"),
    ("gold", "others"),
]


def refilled(pool: Pool, hypotheses: Iterable[Hypothesis], nodes: Sequence[Node] = ()) -> Pool:
    other = copy.copy(pool)
    other.hypotheses, other.nodes = [], list(nodes)
    other.add(list(hypotheses))
    return other


def headlines(drafter: Drafter, gatherer: Gatherer, rows: Rows, start: int) -> dict[str, list[str]]:
    articles = [row["news"] for row in rows]
    pools = [gatherer.open(take_article(article)[0]) for article in articles]
    drafts = gatherer.search(pools, articles, [()] * len(rows))
    base = [refilled(pool, pool.hypotheses) for pool in pools]
    poll(drafter, pools, drafts)

    def given(texts: Iterable[Sequence[str | Node]]) -> list[Pool]:
        fresh, nodes = [refilled(p, p.hypotheses) for p in base], map(given_nodes, texts, articles)
        poll(drafter, fresh, [replace(d, nodes=n) for d, n in zip(drafts, nodes, strict=True)])
        return fresh

    steps = {
        "base": base,
        "fusion": [
            refilled(pool, own.hypotheses + [h for h in pool.hypotheses if h.search == "fused"])
            for pool, own in zip(pools, base, strict=True)
        ],
        "choice": [
            refilled(pool, (h for h in pool.hypotheses if h.search != "fused"), pool.nodes)
            for pool in pools
        ],
        "mhnhg": pools,
    }
    if start < OTHERS_ROWS:
        steps["others"] = given(draft.nodes for draft in (*drafts[1:], drafts[0]))
    if start < GOLD_ROWS:
        steps["gold"] = given([row["headline"]] for row in rows)
    found = {name: [pool.ranked()[0].text for pool in own] for name, own in steps.items()}
    for kind in KINDS:
        best = (next(node.text for node in pool.nodes if node.search == kind) for pool in pools)
        found[kind] = [
            in_style(t, drafter.main.folder.settings) for t in map(unfold, best, articles)
        ]
    return found


def report(
    rows: Rows, chunks: list[dict[str, list[str]]], work: Path, operations: Path | None
) -> None:
    def scored(step: str):
        lines = [line for chunk in chunks for line in chunk.get(step, ())]
        text, gold = work / f"{step}.txt", work / f"gold-{len(lines)}.json"
        text.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        gold.write_text(json.dumps(rows[: len(lines)]), encoding="utf-8")
        metrics = ["numerals", "rouge"]
        return numhg.score(text, gold, task="generate", metrics=metrics, operations=operations)[
            0
        ].per_row

    scores = {step: scored(step) for step in dict(PAIRS)}
    print("| Step | Rows | Less | ROUGE-L | Difference | Numerals | Difference |")
    print("|---" * 7 + "|")
    for step, other in PAIRS:
        count = min(len(scores[name]["rougeL"]) for name in (step, other))
        cells = [step, str(count), other]
        for metric in ("rougeL", "numeral_accuracy.overall"):
            own, theirs = (scores[name][metric][:count] for name in (step, other))
            gap = difference(own, theirs)
            cells.append(f"{100 * sum(own) / count:.1f}")
            cells.append(f"{gap.value:+.1f} ({gap.low:.1f} to {gap.high:.1f})")
        print("|", " | ".join(cells), "|")


def main(
    gold: Path, work: Path, rows: int, size: str, model: list[str], operations: Path | None
) -> None:
    labelled = json.loads(gold.read_bytes())[:rows]
    options = numhg.GenerateOptions(size=size, models=model, numerals="one", method="mhnhg")
    drafter = Drafter(options, folders_for(options))
    if not drafter.votes:
        raise SystemExit("this model's hypotheses do not vote")
    gatherer = Gatherer(drafter, Planner.load(drafter.folders["planner"]))
    work.mkdir(parents=True, exist_ok=True)
    chunks = {at: labelled[at : at + CHUNK] for at in range(0, len(labelled), CHUNK)}
    paths = {at: work / f"rows-{at}-{at + len(own)}.json" for at, own in chunks.items()}
    for at, path in paths.items():
        with suppress(Timeout), FileLock(path.with_suffix(".lock"), timeout=0):
            if not path.exists():
                path.write_text(json.dumps(headlines(drafter, gatherer, chunks[at], at)))
    if all(path.exists() for path in paths.values()):
        report(
            labelled, [json.loads(path.read_bytes()) for path in paths.values()], work, operations
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("gold", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--rows", type=int, default=500)
    parser.add_argument("--size", default="base")
    parser.add_argument("--model", action="append", default=[])
    parser.add_argument("--operations", type=Path, help="as for numhg score")
    main(**vars(parser.parse_args()))
