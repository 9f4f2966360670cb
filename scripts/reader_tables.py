"""True and false pairs about tables whose rows are written as sentences, for `reader_pairs.py`.

A false claim has a figure from another row or year, or the wrong direction.
"""

import re
from collections.abc import Iterator
from random import Random

from reader_edits import Pair

Series = tuple[str, dict[str, str]]  # A row's label, and its amount in each year.
_YEAR = re.compile(r"\b20[012]\d\b")
_AMOUNT = re.compile(r"\d[\d,]*(?:\.\d+)?")
_LEVELS = [
    "{label} came to {new} in {year}.",
    "In {year}, {label} stood at {new}.",
    "The company reported {label} of {new} for {year}.",
    "{label} totalled {new} in {year}, against {old} in {earlier}.",
]
_CHANGES = [
    "{label} {verb} to {new} in {year}.",
    "{label} {verb} from {old} to {new}.",
    "{label} {verb} to {new} in {year} from {old} a year earlier.",
]
_VERBS = {True: ["rose", "increased", "grew", "climbed"], False: ["fell", "decreased", "dropped"]}


def table_pairs(table: list[list[str]], chance: Random) -> Iterator[Pair]:
    """Yield one true claim and one false one, about three neighbouring rows of the table."""
    rows = list(_series(table, chance.choice([" million", ""])))
    if len(rows) < 2:
        return
    start = chance.randrange(max(1, len(rows) - 2))
    rows = rows[start : start + 3]
    news = " ".join(
        f"{label} was " + " and ".join(f"{cell} in {year}" for year, cell in cells.items()) + "."
        for label, cells in rows
    )
    (label, cells), (other_label, other_cells) = chance.sample(rows, 2)
    earlier, year = sorted(cells)[-2:]
    old, new = cells[earlier], cells[year]
    if len({old, new, other_cells[year]}) < 3 or label.lower() in other_label.lower():
        return
    is_rise = _value(new) > _value(old)
    right = {"label": label, "year": year, "earlier": earlier, "old": old, "new": new}
    right["verb"] = chance.choice(_VERBS[is_rise])
    template = chance.choice(_LEVELS + _CHANGES)
    slips = [{"label": other_label}, {"new": other_cells[year]}, {"old": new, "new": old}]
    if template in _CHANGES:
        slips.append({"verb": chance.choice(_VERBS[not is_rise])})
    yield news, template.format(**right), True
    yield news, template.format(**right | chance.choice(slips)), False


def _series(table: list[list[str]], scale: str) -> Iterator[Series]:
    """Yield each row that has a label, and a positive amount under each year of the header."""
    years: dict[int, str] = {}
    for row in table:
        if not years:
            named = {at: match[0] for at, cell in enumerate(row) if (match := _YEAR.search(cell))}
            years = named if len(set(named.values())) == len(named) > 1 and 0 not in named else {}
            continue
        label = re.sub(r"\s*\(.*|[:\d,]+$", "", row[0]).strip()
        cells = {year: row[at].strip("$ ") for at, year in years.items()}
        if 5 < len(label) < 50 and all(map(_AMOUNT.fullmatch, cells.values())):
            yield label, {year: f"${cell}{scale}" for year, cell in cells.items()}


def _value(amount: str) -> float:
    return float(re.sub(r"[^\d.]", "", amount))
