"""MH-NHG's steps, measured apart on the same rows, each paired with the base model.

    python scripts/ablation.py GOLD.json WORK_FOLDER [--rows 500] [--model shipped:base]

The model must have the `shared` setting, in which it holds its base. Each step's headlines are
kept in WORK_FOLDER, for `numhg score`. A step that is there already is not run again.
"""

import argparse
import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from rouge_score.rouge_scorer import RougeScorer

import numhg
from mhnhg.model.inference import Reading
from mhnhg.search.engine import Encoded
from mhnhg.search.requests import SEARCHES, Node, Search, read_searches
from mhnhg.t5.spelling import unfold
from mhnhg.t5.window import excerpt
from numhg.headlines.gathering import BEAMS
from numhg.headlines.style import in_style
from numhg.metrics.statistics import difference
from numhg.models import Model, named

KINDS = SEARCHES.split(",")
CHUNK = 64


def steps(model: Model, articles: list[str]) -> dict[str, Callable[[], list[str]]]:
    fuser = model.fuser
    chunks = [slice(start, start + CHUNK) for start in range(0, len(articles), CHUNK)]

    @cache
    def read() -> list[Reading]:
        shown = (excerpt(article, model.tokenizer).text for article in articles)
        return fuser.read([model.prompt.format(article=text) for text in shown])

    @cache
    def drafts() -> list[list[str]]:
        found = fuser.hypotheses(read(), read_searches(SEARCHES))
        return [[node.text for node in own] for own in found]

    def best(encoded: list[Encoded]) -> list[str]:
        return [
            own[0].text for own in fuser.searcher.decode([(e, [Search(BEAMS)]) for e in encoded])
        ]

    def base() -> list[str]:
        return best([article.unfused for article in read()])

    def fused(kinds: slice) -> list[str]:
        nodes = [[Node(text, None) for text in own[kinds]] for own in drafts()]
        return best([encoded for encoded, _ in fuser.fuse(list(zip(read(), nodes, strict=True)))])

    def consensus() -> list[str]:
        score = RougeScorer(["rougeL"], use_stemmer=True).score
        return [
            max(own, key=lambda text: sum(score(other, text)["rougeL"].fmeasure for other in own))
            for own in drafts()
        ]

    def checked() -> list[str]:
        options = numhg.GenerateOptions(models=[model.folder.path], numerals="one")
        writer = numhg.HeadlineWriter(options)
        return [w.headline for c in chunks for w in writer.write_many(articles[c], drafts()[c])]

    return {
        "base": base,
        **{
            kind: partial(lambda i: [own[i] for own in drafts()], i) for i, kind in enumerate(KINDS)
        },
        **{f"mhnhg-{kind}": partial(fused, slice(i, i + 1)) for i, kind in enumerate(KINDS)},
        "consensus": consensus,
        "mhnhg-all": partial(fused, slice(None)),
        "mhnhg-checked": checked,
    }


def main(gold: Path, work: Path, rows: int, model: str) -> None:
    labelled = json.loads(gold.read_bytes())[:rows]
    work.mkdir(parents=True, exist_ok=True)
    (work / "gold.json").write_text(json.dumps(labelled), encoding="utf-8")
    articles, files = [row["news"] for row in labelled], []
    network = Model("mhnhg", named(model, "mhnhg"), "auto")
    for name, step in steps(network, articles).items():
        files.append(path := work / f"{name}-{len(labelled)}.txt")
        if not path.exists():
            lines = (
                in_style(text, network.folder.settings) for text in map(unfold, step(), articles)
            )
            path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    systems = numhg.score(files, work / "gold.json", task="generate", metrics=["rouge"])
    print("| Step | ROUGE-1 | ROUGE-2 | ROUGE-L | ROUGE-L less the base's |\n|---|---|---|---|---|")
    for path, system in zip(files, systems, strict=True):
        gap = difference(system.per_row["rougeL"], systems[0].per_row["rougeL"])
        cells = [f"{metric.value:.1f}" for metric in system.metrics.values()]
        cells.append(f"{gap.value:+.1f} ({gap.low:.1f} to {gap.high:.1f})")
        print("|", path.stem.rpartition("-")[0], "|", " | ".join(cells), "|")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("gold", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--rows", type=int, default=500)
    parser.add_argument("--model", default="shipped:base")
    main(**vars(parser.parse_args()))
