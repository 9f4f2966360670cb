"""NumHG's blanks with more arithmetic among them, as rows for `numhg train formula`.

    python scripts/formula_rows.py train.json [--extra extra.json] -o ROWS.jsonl

A formula that does not give its answer is left out. In `fit`, a row with arithmetic counts twice.
More are made: the article's statement of the answer is reworded so that it must be worked out, and
the calculator supplies the formula. The headline stays the editor's own.

`--extra` makes the rows of a second run instead: that file's, NumHG's with arithmetic or rounding,
and about as many of the rest.
"""

import argparse
import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

from calc.article import Article
from calc.derivations.listing import derivations
from calc.errors import FormulaError
from calc.formulas.evaluation import evaluate
from calc.formulas.formula import parse
from calc.intake import take_article
from calc.quantities.nouns import counted, is_people
from calc.quantities.numerals import Numeral
from numhg.training.splits import split_of
from numhg.training.tasks import only_slot

Row = dict[str, str]
ARITHMETIC = re.compile(r"Add|Subtract|Multiply|Divide")
SUMS_KEPT = 0.5
PLAIN_KEPT = 0.18


def is_sound(row: Row) -> bool:
    try:
        value = evaluate(parse(row["calculation"], row["news"])).text
    except FormulaError:
        return False
    return value.replace(",", "") == row["ans"].strip().replace(",", "")


def reworded(article: Article, numeral: Numeral, chance: random.Random) -> str | None:
    before, after = article.text[: numeral.start], article.text[numeral.end :]
    count, noun = int(numeral.value), counted(after)
    if article.date and numeral.unit == "year" and not numeral.hedge:
        then = article.date.year - count
        if ago := re.match(r" years (?:ago|earlier)\b", after):
            return f"{before}in {then}{after[ago.end() :]}"
        if (during := re.search(r"\bfor $", before)) and after.startswith(" years"):
            return f"{before[: during.start()]}since {then}{after.removeprefix(' years')}"
    if 3 < count < 1000 and noun and is_people(noun) and after.startswith(f" {noun}"):
        if chance.random() < SUMS_KEPT:
            rest = chance.randint(2, count // 2)
            others = chance.choice(["others", "children", "police officers", "bystanders"])
            tail = after.removeprefix(f" {noun}")
            return f"{before}{count - rest} {noun} and {rest} {others}{tail}"
    return None


def made_from(row: Row, chance: random.Random) -> Iterator[Row]:
    article, answer = take_article(row["news"])[0], row["ans"].strip()
    stated = [d for d in derivations(article) if d.is_stated and d.text == answer]
    if len(stated) != 1 or not (answer.isdigit() and stated[0].is_stated_cardinal):
        return
    shape = only_slot(row["masked headline"]).shape
    if (shape.unit, shape.scale) != (stated[0].unit, stated[0].scale):
        return
    if (news := reworded(article, stated[0].origin, chance)) and split_of(news) == "fit":
        for d in derivations(take_article(news)[0]):
            is_new = abs(d.origin.start - stated[0].origin.start) < len("since ")
            if is_new and d.text == answer and len(d.evidence) == 2:
                yield row | {"news": news, "calculation": str(d.formula)}
                return


def for_the_first_run(rows: list[Row], chance: random.Random) -> list[Row]:
    fit = [row for row in rows if split_of(row["news"]) == "fit"]
    again = [row for row in fit if ARITHMETIC.search(row["calculation"])]
    return rows + again + [new for row in fit for new in made_from(row, chance)]


def for_the_second_run(rows: list[Row], extra: list[Row], chance: random.Random) -> list[Row]:
    def is_kept(row: Row) -> bool:
        is_worked_out = ARITHMETIC.search(row["calculation"]) or "Round" in row["calculation"]
        return split_of(row["news"]) != "fit" or bool(is_worked_out) or chance.random() < PLAIN_KEPT

    return [*filter(is_kept, rows), *extra]


def sound_rows(path: Path) -> list[Row]:
    return list(filter(is_sound, json.loads(path.read_bytes())))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("numhg", type=Path)
    parser.add_argument("--extra", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    arguments, chance = parser.parse_args(), random.Random(0)
    rows = sound_rows(arguments.numhg)
    if arguments.extra:
        rows = for_the_second_run(rows, sound_rows(arguments.extra), chance)
    else:
        rows = for_the_first_run(rows, chance)
    arguments.output.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
