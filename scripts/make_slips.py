"""True headlines from training files, and copies of them made wrong, for choosing settings.

    python scripts/make_slips.py train.json -o CORRUPTED.jsonl [--splits stack tune]
    python scripts/make_slips.py NEWS.jsonl -o SLIPS.jsonl

Each row has `news`, `headline` and `kind`, which is `gold` for a true headline.
"""

import argparse
import json
import random
import re
from pathlib import Path

from calc.article import read_article
from numhg.metrics.numerals import official_numerals
from numhg.training.splits import split_of

SWAPS = {
    "scale": {"MLN": "BILLION", "BILLION": "MLN"},
    "currency": {"DLR": "STG", "DLRS": "STG", "STG": "DLRS", "YEN": "DLRS", "MARKS": "FRANCS"},
    "direction": {"RISE": "FALL", "RISES": "FALLS", "ROSE": "FELL", "UP": "DOWN"},
}
SWAPS["direction"] |= {after: before for before, after in SWAPS["direction"].items()}


def corrupted(row: dict[str, str], chance: random.Random) -> dict[str, str]:
    """The true headline, and up to three wrong ones."""
    before, after = row["masked headline"].split("____")
    article, answer = read_article(row["news"]), row["ans"]
    present = official_numerals(row["news"][article.sentences[0][0] :])
    headlines = {"gold": row["headline"]}
    if others := sorted(set(present) - {answer}):
        headlines["other-number"] = before + chance.choice(others) + after
    if answer.isdigit():
        stated = {numeral.figure for numeral in article.numerals} | {int(answer)}
        reach = max(5, min(int(answer) // 2, 30))
        near = range(max(2, int(answer) - reach), int(answer) + reach)
        if absent := [number for number in near if number not in stated]:
            headlines["absent"] = f"{before}{chance.choice(absent)}{after}"
    if re.match(r"[KMB]\b", after):
        headlines["scale"] = (
            before + answer + chance.choice("KMB".replace(after[0], "")) + after[1:]
        )
    return headlines


def slipped(row: dict[str, str], chance: random.Random) -> dict[str, str]:
    """The same for a wire headline in capitals, which has no blank."""
    headline = row["headline"]
    headlines = {"gold": headline}
    for kind, swaps in SWAPS.items():
        if word := re.search(rf"\b({'|'.join(swaps)})\b", headline):
            headlines[kind] = headline[: word.start()] + swaps[word[0]] + headline[word.end() :]
    in_headline = official_numerals(headline)
    others = sorted(set(official_numerals(row["news"])) - set(in_headline))
    if in_headline and others:
        headlines["other-number"] = headline.replace(
            chance.choice(in_headline), chance.choice(others), 1
        )
    return headlines


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--splits", nargs="+", default=["tune"])
    arguments = parser.parse_args()
    text, chance = arguments.data.read_bytes(), random.Random(0)
    is_numhg = arguments.data.suffix == ".json"
    with arguments.output.open("w", encoding="utf-8") as file:
        for row in json.loads(text) if is_numhg else map(json.loads, text.splitlines()):
            if split_of(row["news"]) in arguments.splits:
                for kind, headline in (corrupted if is_numhg else slipped)(row, chance).items():
                    kept = {"news": row["news"], "date": row.get("date"), "true": row["headline"]}
                    print(json.dumps(kept | {"headline": headline, "kind": kind}), file=file)
