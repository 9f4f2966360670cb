"""What MH-NHG's parts add to `--method base`, with `--numerals one`, on the same rows.

    python scripts/ablation.py GOLD.json WORK_FOLDER [--rows 500] [--size base] [--model DIR]

The model's hypotheses must vote, as a `shared` one's do. WORK_FOLDER keeps the finished rows, so a
run resumes, and several processes can share one. Each step's headlines end up there as a text file,
for `numhg score`.
"""

import argparse
import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from filelock import FileLock, Timeout

import numhg
from calc.intake import take_article
from mhnhg.search.requests import SEARCHES, Hypothesis, Node
from mhnhg.text.spelling import unfold
from numhg.headlines.candidates.house_style import in_style
from numhg.headlines.hypotheses import given_nodes
from numhg.headlines.request import Request
from numhg.headlines.stages.draft import draft
from numhg.headlines.stages.fuse import fuse, search_by_vote, weigh
from numhg.headlines.stages.plan import plan
from numhg.headlines.stages.style import style
from numhg.headlines.story import Story
from numhg.headlines.toolkit import Toolkit
from numhg.metrics.statistics import difference

Rows = list[dict[str, str]]
CHUNK = 20
GOLD_ROWS = 100
KINDS = [*SEARCHES.split(","), "cool-sampling"]
# Each step, and the one that it is compared with.
PAIRS = [
    *((step, "base") for step in ("base", "search", "mhnhg", "others", *KINDS)),
    ("both", "mhnhg"),
    ("weighted", "mhnhg"),
    ("mhnhg", "others"),
    ("gold", "others"),
]


def refilled(
    story: Story, hypotheses: Iterable[Hypothesis], advisers: Sequence[Node] = ()
) -> Story:
    return replace(story.afresh(), hypotheses=list(hypotheses), advisers=list(advisers))


def with_weights(nodes: Sequence[Node], weights: Sequence[float]) -> list[Node]:
    return [replace(node, weight=weight) for node, weight in zip(nodes, weights, strict=True)]


def headlines(toolkit: Toolkit, rows: Rows, start: int) -> dict[str, list[str]]:
    articles = [row["news"] for row in rows]
    stories = [plan(toolkit, Request(text, take_article(text)[0])) for text in articles]
    drafts = draft(toolkit, stories)
    base = [refilled(story, story.hypotheses) for story in stories]
    ballots = weigh(toolkit, stories, drafts)
    default = [refilled(story, story.hypotheses, story.advisers) for story in stories]
    search_by_vote(stories, drafts, ballots, range(len(stories)))

    def given(texts: Iterable[Sequence[str | Node]]) -> list[Story]:
        fresh = [refilled(story, story.hypotheses) for story in base]
        for story, nodes in zip(fresh, map(given_nodes, texts, articles), strict=True):
            story.nodes = nodes
        fuse(toolkit, fresh, replace(drafts, each=list(map(replace, drafts.each))))
        return fresh

    steps = {
        "base": base,
        "search": [
            refilled(
                story, unfused.hypotheses + [h for h in story.hypotheses if h.search == "fused"]
            )
            for story, unfused in zip(stories, base, strict=True)
        ],
        "mhnhg": default,
        "both": stories,
        "weighted": [
            refilled(story, story.hypotheses, with_weights(story.nodes, ballot.weights.tolist()))
            for story, ballot in zip(default, ballots, strict=True)
        ],
        "others": given(story.nodes for story in (*stories[1:], stories[0])),
    }
    if start < GOLD_ROWS:
        steps["gold"] = given([row["headline"]] for row in rows)
    chosen = {}
    for name, step in steps.items():
        style(step)
        chosen[name] = [story.ranked()[0].text for story in step]
    for kind in KINDS:
        best = (next(node.text for node in story.nodes if node.search == kind) for story in stories)
        settings = toolkit.writer.folder.settings
        chosen[kind] = [in_style(text, settings) for text in map(unfold, best, articles)]
    return chosen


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

    scores = {step: scored(step) for step in set(chain(*PAIRS))}
    print("| Step | Rows | Less | ROUGE-L | Difference | Numerals | Difference |")
    print("|---" * 7 + "|")
    for step, other in PAIRS:
        count = min(len(scores[name]["rougeL"]) for name in (step, other))
        cells = [step, str(count), other]
        for metric in ("rougeL", "numeral_accuracy.overall"):
            ours, theirs = (scores[name][metric][:count] for name in (step, other))
            gap = difference(ours, theirs)
            cells.append(f"{100 * sum(ours) / count:.1f}")
            cells.append(f"{gap.value:+.1f} ({gap.low:.1f} to {gap.high:.1f})")
        print("|", " | ".join(cells), "|")


def main(
    gold: Path, work: Path, rows: int, size: str, model: list[str], operations: Path | None
) -> None:
    labelled = json.loads(gold.read_bytes())[:rows]
    options = numhg.GenerateOptions(size=size, models=model, numerals="one", method="mhnhg")
    toolkit = Toolkit.load(options, numhg.ModelStore())
    if not toolkit.votes:
        raise SystemExit("this model's hypotheses do not vote")
    work.mkdir(parents=True, exist_ok=True)
    chunks = {at: labelled[at : at + CHUNK] for at in range(0, len(labelled), CHUNK)}
    paths = {at: work / f"rows-{at}-{at + len(chunk)}.json" for at, chunk in chunks.items()}
    for at, path in paths.items():
        with suppress(Timeout), FileLock(path.with_suffix(".lock"), timeout=0):
            if not path.exists():
                path.write_text(json.dumps(headlines(toolkit, chunks[at], at)))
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
