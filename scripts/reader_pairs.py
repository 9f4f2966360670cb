"""True and false pairs for `numhg train reader`, from any files of articles and headlines.

    python scripts/reader_pairs.py STORIES ... -o PAIRS.jsonl [--stories N] [--add MORE.jsonl]

A script makes the labels, so a few are wrong. An edited article is kept only if its hash leaves it
in its story's split, so that no story is both learned from and held out.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from random import Random

from reader_edits import EDITS, Story

from calc.errors import InputError
from calc.intake import take_article
from numhg.models import shipped
from numhg.ranking.ranker import Ranker
from numhg.records.reading import open_source
from numhg.training.splits import split_of
from numhg.verification.checker import Checker

Row = dict[str, object]
_WITHOUT_DIGITS = 0.12  # The share of such headlines that is kept.
_EDITING_THE_ARTICLE = 0.7


def stories(path: Path, most: int | None, chance: Random) -> list[tuple[str, str, str]]:
    with open_source(path) as source:
        records = source.records(("news", "headline"), ("date",))
        rows = [(row.get("news"), row.get("headline"), row.get("date")) for row in records]
    rows = [r for r in rows if any(map(str.isdigit, r[1])) or chance.random() < _WITHOUT_DIGITS]
    return chance.sample(rows, len(rows))[:most]


def pairs(ranker: Ranker, news: str, headline: str, date: str, chance: Random) -> Iterator[Row]:
    article, _ = take_article(news, date or None)
    story = Story(Checker(article, ranker), headline)
    if not story.is_derivable(story.headline):
        return
    yield {"news": news, "headline": story.headline, "supported": True, "kind": "gold"}
    for kind, (edit, share) in EDITS.items():
        edits_article = kind in ("denial", "each") or chance.random() < _EDITING_THE_ARTICLE
        for text, edited, is_true in edit(story, chance) if chance.random() < share else ():
            row = {"headline": edited, "supported": is_true, "kind": kind}
            if text == story.news:
                if edited != story.headline:
                    yield {"news": news} | row
            elif edits_article and split_of(text) == split_of(news):
                yield {"news": text} | row


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--stories", type=int, help="The most to take from each file.")
    parser.add_argument("--add", type=Path, help="Ready pairs, to be written too.")
    parser.add_argument("--kinds", nargs="+", help="The kinds of those to take.")
    arguments = parser.parse_args()
    ranker = Ranker.load(shipped("ranker", "base"))
    with arguments.output.open("w", encoding="utf-8") as output:
        for path in arguments.files:
            chance = Random(0)
            for news, headline, date in stories(path, arguments.stories, chance):
                try:
                    rows = list(pairs(ranker, news, headline, date, chance))
                except InputError as error:
                    print(f"Left out: {headline!r}: {error}")
                    continue
                output.writelines(json.dumps(row | {"date": date}) + "\n" for row in rows)
        for line in arguments.add.read_bytes().splitlines() if arguments.add else ():
            if not arguments.kinds or json.loads(line)["kind"] in arguments.kinds:
                output.write(line.decode() + "\n")


if __name__ == "__main__":
    main()
