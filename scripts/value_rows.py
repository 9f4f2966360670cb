"""NumHG's formulas and variations on them, as rows for `numhg train value`.

    python scripts/value_rows.py train.json extra.json -o ROWS.jsonl

Copying is quickly learned, so most `Copy` rows are left out. Every other formula of the `fit` split
is repeated with other digits, and the calculator supplies the value.
"""

import argparse
import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

from formula_rows import ARITHMETIC, Row, sound_rows

from calc.errors import FormulaError
from calc.formulas.evaluation import evaluate
from calc.formulas.formula import parse
from numhg.training.splits import split_of

COPIES_KEPT = 0.2
HARD_VARIATIONS = 24
# Not a single digit, which is often a constant or a number of decimal places.
FIGURE = re.compile(r"\d{1,3}(?:,\d{3})+(?!\d)|\d+\.\d+|\d{2,}")
YEAR = re.compile(r"(?:19|20)\d\d")


def varied(formula: str, chance: random.Random) -> str:
    """Return a formula of the same shape. Zeros stay, and years all move by about as much."""
    shift = chance.randint(-15, 5)

    def other(figure: re.Match[str]) -> str:
        if YEAR.fullmatch(figure[0]):
            return str(int(figure[0]) + shift + chance.randint(-2, 2))
        return re.sub("[1-9]", lambda _: chance.choice("123456789"), figure[0])

    return FIGURE.sub(other, formula)


def variations(row: Row, chance: random.Random) -> Iterator[Row]:
    """Yield one variation on a row's formula, or many if it rounds or does arithmetic."""
    formula = str(parse(row["calculation"], row["news"]))
    is_hard = ARITHMETIC.search(formula) or "Round" in formula
    others = (varied(formula, chance) for _ in range(HARD_VARIATIONS if is_hard else 1))
    for other in dict.fromkeys(other for other in others if other != formula):
        try:
            value = evaluate(other).text
        except FormulaError:
            continue
        if re.fullmatch(r"[\d,]+(?:\.\d{1,3})?", value):
            yield {"news": row["news"], "calculation": other, "ans": value}


def value_rows(rows: list[Row], chance: random.Random) -> Iterator[Row]:
    for row in rows:
        is_copy = re.fullmatch(r"Copy\([^()]*\)", row["calculation"])
        if split_of(row["news"]) != "fit":
            yield row
        elif not is_copy:
            yield from (row, *variations(row, chance))
        elif chance.random() < COPIES_KEPT:
            yield row


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("numhg", type=Path, nargs="+")
    parser.add_argument("-o", "--output", type=Path, required=True)
    arguments = parser.parse_args()
    given = [row for path in arguments.numhg for row in sound_rows(path)]
    lines = (json.dumps(row) + "\n" for row in value_rows(given, random.Random(0)))
    arguments.output.write_text("".join(lines), encoding="utf-8")
