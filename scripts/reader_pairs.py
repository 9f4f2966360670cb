"""True and false pairs for `numhg train reader`, from any files of articles and headlines.

    python scripts/reader_pairs.py STORIES ... -o PAIRS.jsonl [--stories N ...]
        [--written data/reader-headlines.txt] [--tables TABLES.jsonl] [--add MORE.jsonl]

A script or a model makes the labels, so a few are wrong. An edited article is kept only if its hash
leaves it in its story's split, so that no story is both learned from and held out.
"""

import argparse
import hashlib
import json
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from pathlib import Path
from random import Random
from typing import NamedTuple

from reader_edits import EDITS, Story
from reader_tables import table_pairs

from calc.errors import InputError
from calc.intake import take_article
from numhg.models import shipped
from numhg.ranking.ranker import Ranker
from numhg.records.reading import open_source
from numhg.training.splits import split_of
from numhg.verification.checker import Checker

Row = dict[str, object]
_WITHOUT_DIGITS = 0.08  # The share of such headlines that is kept.
_EDITING_THE_ARTICLE = 0.15
_DRAWS_A_TABLE = 2


class Published(NamedTuple):
    news: str
    headline: str
    date: str


def read_stories(path: Path) -> list[Published]:
    with open_source(path) as source:
        records = source.records(("news", "headline"), ("date",))
        return [Published(*map(row.get, Published._fields)) for row in records]


def edited_pairs(stories: list[Published], most: int | None, chance: Random) -> Iterator[Row]:
    """Yield the editors' own headlines, and the edits that the script makes to them."""
    ranker = Ranker.load(shipped("ranker", "base"))
    kept = [
        story
        for story in stories
        if any(map(str.isdigit, story.headline)) or chance.random() < _WITHOUT_DIGITS
    ]
    for story in chance.sample(kept, len(kept))[:most]:
        try:
            yield from [row | {"date": story.date} for row in _edits(ranker, story, chance)]
        except InputError as error:
            print(f"Left out: {story.headline!r}: {error}")


def _edits(ranker: Ranker, published: Published, chance: Random) -> Iterator[Row]:
    news, headline, date = published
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


def written_pairs(path: Path, stories: Iterable[Published]) -> Iterator[Row]:
    """Yield the file's `kind|headline` lines. Above them, `#` and a hash name their article."""
    by_hash = {
        hashlib.sha256(" ".join(story.news.split()).encode()).hexdigest()[:12]: story
        for story in stories
    }
    story = None
    for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
        if line.startswith("#"):
            story = by_hash.get(line[1:])
        elif story:
            kind, headline = line.split("|", 1)
            labels = {"supported": kind.endswith("true"), "kind": f"written {kind}"}
            yield story._replace(headline=headline)._asdict() | labels


def tabled_pairs(path: Path, chance: Random) -> Iterator[Row]:
    for row in list(map(json.loads, path.read_bytes().splitlines())) * _DRAWS_A_TABLE:
        for news, headline, is_true in table_pairs(row["table"], chance):
            yield {"news": news, "headline": headline, "supported": is_true, "kind": "table"}


def ready_pairs(path: Path, kinds: list[str], most: int, chance: Random) -> Iterator[Row]:
    rows = list(map(json.loads, path.read_bytes().splitlines()))
    for kind in kinds:
        of_kind = [row for row in rows if row["kind"] == kind]
        yield from chance.sample(of_kind, min(most, len(of_kind)))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--stories", type=int, nargs="+", help="The most to edit, for each file.")
    parser.add_argument("--written", type=Path, help="Labelled headlines for those stories.")
    parser.add_argument("--tables", type=Path, help="Rows that each have a `table`.")
    parser.add_argument("--add", type=Path, help="Ready pairs, to be sampled.")
    parser.add_argument("--kinds", nargs="+", default=["defacto", "invented"], help="Of those.")
    parser.add_argument("--each", type=int, default=500, help="The most of each of those kinds.")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    files, chance = list(map(read_stories, given.files)), Random(given.seed)
    rows = chain(
        *map(edited_pairs, files, given.stories or repeat(None), repeat(chance)),
        written_pairs(given.written, chain(*files)) if given.written else (),
        tabled_pairs(given.tables, chance) if given.tables else (),
        ready_pairs(given.add, given.kinds, given.each, chance) if given.add else (),
    )
    with given.output.open("w", encoding="utf-8") as output:
        output.writelines(json.dumps(row) + "\n" for row in rows)


if __name__ == "__main__":
    main()
