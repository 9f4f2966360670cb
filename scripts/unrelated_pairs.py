"""Pairs headlines with other stories that happen to have the same numbers.

    python scripts/unrelated_pairs.py STORIES -o unrelated.jsonl [--rows 300]

`verify` should flag nearly all of them. A few may be true, where two stories report one event.
"""

import argparse
import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

from reader_pairs import Published, read_stories

from numhg.metrics.numerals import official_numerals


def unrelated(stories: list[Published], chance: Random) -> Iterator[dict[str, str]]:
    numerals = {story.news: set(official_numerals(story.news)) for story in stories}
    for story in stories:
        wanted = set(official_numerals(story.headline))
        others = [
            news for news, given in numerals.items() if news != story.news and wanted <= given
        ]
        if others:
            yield {"news": chance.choice(others), "headline": story.headline}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("stories", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--rows", type=int, default=300)
    given = parser.parse_args()
    rows = islice(unrelated(read_stories(given.stories), Random(0)), given.rows)
    given.output.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
