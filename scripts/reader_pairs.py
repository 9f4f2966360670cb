"""True and false pairs for `numhg train reader`, from any files of articles and headlines.

    python scripts/reader_pairs.py STORIES ... -o PAIRS.jsonl [--stories N ...]
        [--written data/reader-*.txt] [--tables TABLES.jsonl] [--add MORE.jsonl]

A script or a model makes the labels, so a few are wrong. An edited article is kept only if its hash
leaves it in its story's split, so that no story is both learned from and held out.
"""

import argparse
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from pathlib import Path
from random import Random
from typing import NamedTuple

from reader_edits import EDITS, Story

from calc.errors import InputError
from calc.intake import take_article
from calc.quantities.scanning import find_numerals
from numhg.model_choice import shipped
from numhg.ranking.ranker import Ranker
from numhg.records.reading import open_source
from numhg.training.splits import split_of
from numhg.verification.checker import Checker

Row = dict[str, object]
_WITHOUT_DIGITS = 0.08  # The share of such headlines that is kept.
_EDITING_THE_ARTICLE = 0.15
_MISCOUNTED = 0.6  # The share of true calculations that also get a false copy.
_WORKED_OUT = re.compile(r"\[[^\[\]=]*=([^\[\]]*)\]")
_CAPTION = re.compile(r"(?i)thousand|million|table|follow")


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


def read_tables(path: Path) -> list[Published]:
    """Return each table as a story: its caption, and then its rows."""
    stories = []
    for row in map(json.loads, path.read_bytes().splitlines()):
        captions = [text for text in row["paragraphs"] if _CAPTION.search(text)] or row[
            "paragraphs"
        ]
        lines = ("| " + " | ".join(cells) + " |" for cells in row["table"])
        stories.append(Published(captions[0] + "\n\n" + "\n".join(lines), "", ""))
    return stories


def hash_of(news: str) -> str:
    return hashlib.sha256(" ".join(news.split()).encode()).hexdigest()[:12]


def written_pairs(path: Path, stories: Iterable[Published], chance: Random) -> Iterator[Row]:
    """Yield the file's `kind|headline` lines. Above them, `#` and a hash name their article.

    An empty headline stands for the editor's own. Of `[result=operands]`, the operands are kept,
    since that is how `verify` shows a calculation to the reader.
    """
    by_hash, story = {hash_of(story.news): story for story in stories}, None
    for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
        if line.startswith("#"):
            story = by_hash.get(line[1:])
        elif story:
            kind, headline = line.split("|", 1)
            read = story._replace(headline=_with_operands(headline) or story.headline)
            yield read._asdict() | {"supported": kind.endswith("true"), "kind": f"written {kind}"}
            if kind == "true" and _WORKED_OUT.search(headline) and chance.random() < _MISCOUNTED:
                for wrong in with_another_operand(story.news, headline, chance):
                    labels = {"supported": False, "kind": "operand"}
                    yield read._replace(headline=wrong)._asdict() | labels


def with_another_operand(news: str, headline: str, chance: Random) -> Iterator[str]:
    """Yield the claim once, with one operand changed for a like figure of the same story."""
    before, operands, after = _WORKED_OUT.split(headline, maxsplit=1)
    used = [numeral for numeral in find_numerals(operands) if numeral.kind == "cardinal"]
    if not used:
        return
    old, article = chance.choice(used), take_article(news)[0]
    others = [
        numeral
        for numeral in article.numerals
        if numeral.kind == "cardinal" and numeral.digits and not article.is_in_a_label(numeral)
        if numeral.unit == old.unit and old.value / 20 < numeral.value < old.value * 20
        if all(abs(numeral.value - own.value) > own.value / 20 for own in used)
    ]
    if others:
        new = chance.choice(others).text.removesuffix("%") + "%" * old.text.endswith("%")
        operands = operands[: old.start] + new + operands[old.end :]
        yield _with_operands(before + operands + after)


def _with_operands(headline: str) -> str:
    return _WORKED_OUT.sub(r"\1", headline).replace(" by from ", " from ")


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
    parser.add_argument("--written", type=Path, nargs="+", default=[], help="Labelled lines.")
    parser.add_argument("--tables", type=Path, help="Tables that written lines are about.")
    parser.add_argument("--add", type=Path, help="Ready pairs, to be sampled.")
    parser.add_argument("--kinds", nargs="+", default=["defacto", "invented"], help="Of those.")
    parser.add_argument("--each", type=int, default=500, help="The most of each of those kinds.")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    files, chance = list(map(read_stories, given.files)), Random(given.seed)
    tables = read_tables(given.tables) if given.tables else []
    rows = chain(
        *map(edited_pairs, files, given.stories or repeat(None), repeat(chance)),
        *(written_pairs(path, chain(tables, *files), chance) for path in given.written),
        ready_pairs(given.add, given.kinds, given.each, chance) if given.add else (),
    )
    with given.output.open("w", encoding="utf-8") as output:
        output.writelines(json.dumps(row) + "\n" for row in rows)


if __name__ == "__main__":
    main()
