"""Asks for a headline around each story's second likeliest figure, for a person to read.

    python scripts/minor_figures.py STORIES.jsonl -o ROWS.jsonl [--rows 40]
    numhg generate ROWS.jsonl --column number=number --style sentence -o headlines.jsonl

The figure is an amount that the story states, and is not the source of the first plan.
"""

import argparse
import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from calc.derivations.listing import derivations
from calc.intake import take_article
from numhg.headlines.planner import Planner
from numhg.model_choice import shipped
from numhg.models import ModelStore


def with_numbers(stories: list[dict[str, str]]) -> Iterator[dict[str, str]]:
    planner = Planner.load(shipped("planner", "base"), ModelStore())
    for story in stories:
        article, _ = take_article(story["news"])
        plans = [plan.derivation for plan in planner.plan(article, derivations(article))]
        for plan in plans[1:]:
            is_amount = plan.is_stated_cardinal and plan.is_amount and plan.origin.digits
            if is_amount and plan.origin.value != plans[0].origin.value:
                yield {"news": story["news"], "number": plan.origin.text}
                break


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("stories", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--rows", type=int, default=40)
    arguments = parser.parse_args()
    stories = list(map(json.loads, arguments.stories.read_bytes().splitlines()))
    rows = islice(with_numbers(stories), arguments.rows)
    arguments.output.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
