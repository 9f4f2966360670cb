"""Join NumHG's blanks with blanks cut from other headlines, as rows for `numhg train ranker`.

    python scripts/ranker_rows.py train.json extra.json NEWS.jsonl -o ROWS.jsonl

NEWS.jsonl has `news`, `headline` and perhaps `date`. Each figure of a headline makes one row.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from calc.formulas.decimals import spell
from numhg.ranking.slot import BLANK
from numhg.verification.claims import claims


def blanks(row: dict[str, str]) -> Iterator[dict[str, str]]:
    for claim in claims(row["headline"]):
        if claim.is_figure and not (claim.is_tentative or claim.score):
            masked, numeral = claim.slot.filled(BLANK), claim.numeral
            answer = numeral.digits or spell(numeral.value / claim.slot.shape.scale)
            yield row | {"masked headline": masked, "ans": answer}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("numhg", type=Path)
    parser.add_argument("extra", type=Path)
    parser.add_argument("news", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    arguments = parser.parse_args()
    rows = json.loads(arguments.numhg.read_bytes()) + json.loads(arguments.extra.read_bytes())
    rows += [
        b for line in arguments.news.read_bytes().splitlines() for b in blanks(json.loads(line))
    ]
    arguments.output.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
