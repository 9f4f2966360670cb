"""Rows whose headline is a larger model's, for a smaller one to learn from.

    numhg generate ROWS.jsonl --size large --method plain --beams 4 -o WRITTEN.jsonl
    numhg verify WRITTEN.jsonl -o CHECKED.jsonl
    python scripts/taught_rows.py ROWS.jsonl CHECKED.jsonl > TAUGHT.jsonl

A row keeps its editor's headline unless the model's is supported, and has the same numerals.
"""

import json
import sys
from pathlib import Path

from numhg.metrics.numerals import official_numerals


def main(rows: Path, checked: Path) -> None:
    golds, models = (map(json.loads, path.read_bytes().splitlines()) for path in (rows, checked))
    for gold, model in zip(golds, models, strict=True):
        agrees = official_numerals(model["headline"]) == official_numerals(gold["headline"])
        chosen = model if agrees and model.get("verdict") == "supported" else gold
        print(json.dumps({"news": gold["news"], "headline": chosen["headline"]}))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
