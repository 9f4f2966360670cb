"""Times of day, however they are written: `5.30pm`, `17:30`, `half past five`, `noon`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from calc.quantities.numerals import Kind, Numeral
from calc.text.words import CARDINALS

_HOURS = "|".join(word for word, value in CARDINALS.items() if 1 <= value <= 12)
_TIME = re.compile(
    rf"""\b(?P<named>noon|midday|midnight)\b
       | \b(?P<military>[012]\d[0-5]\d)(?=\ ?(?:GMT|BST|UTC|hrs)\b)
       | (?:\b(?P<past>(?:half|quarter)[- ]past|quarter[- ]to)[- ])?
         (?<![\w$£€.,:])(?P<hour>[0-9][0-9]?|{_HOURS})(?:(?P<mark>[:.])(?P<minute>[0-5][0-9]))?
         (?![0-9]|:[0-9])(?P<oclock>\ o['’]clock)?
         (?:\ ?(?P<half>[ap])\.?m\b
           | (?=(?:\ \w+){{0,2}}?\ (?P<period>morning|afternoon|evening|night)\b)
           | (?=\ (?P<tonight>tonight)\b) | \b)""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_BEFORE_A_TIME = re.compile(r"(?i)\b(?:at|until|till|by|before|after|from)(?: about| around)? $")
_PAST = {"half past": 30, "quarter past": 15, "quarter to": -15}
_DAY = 24 * 60


@dataclass(frozen=True)
class Time:
    """A time of day in a text."""

    numeral: Numeral
    minutes: frozenset[int]
    """The minutes since midnight. There are two values if the half of the day is not given."""


def find_times(text: str) -> Iterator[Time]:
    """Yield each time of day in a text."""
    for match in _TIME.finditer(text):
        if minutes := _minutes(match):
            digits = "".join(re.findall(r"^\d+", match[0]))
            figure = Fraction(digits or min(minutes) // 60)
            kind: Kind = "clock" if digits else "implied"
            yield Time(Numeral(*match.span(), match[0], kind, figure, digits), frozenset(minutes))


def _minutes(match: re.Match[str]) -> list[int]:
    """Return a match's possible minutes since midnight, or none if it is not a time."""
    if match["named"]:
        return [0 if match["named"].lower() == "midnight" else _DAY // 2]
    if match["military"]:
        return [60 * int(match["military"][:2]) + int(match["military"][2:])]
    period = (match["period"] or match["tonight"] or "").lower()
    is_timed = _BEFORE_A_TIME.search(match.string, max(0, match.start() - 16), match.start())
    is_marked = match["half"] or match["oclock"] or match["past"] or match["mark"] == ":"
    if not (is_marked or (period and is_timed)):
        return []
    hour = CARDINALS.get(match["hour"].lower()) or int(match["hour"])
    minute = int(match["minute"] or 0) + _PAST.get(_spaced(match["past"]), 0)
    morning, evening = ((60 * (hour % 12 + later) + minute) % _DAY for later in (0, 12))
    if hour > 12 or match["hour"].startswith("0"):
        return [(60 * hour + minute) % _DAY] if hour <= 24 else []
    if match["half"]:
        return [morning if match["half"].lower() == "a" else evening]
    if period:
        is_small_hours = period.endswith("night") and hour % 12 < 5
        return [morning if period == "morning" or is_small_hours else evening]
    return [morning, evening]


def _spaced(words: str | None) -> str:
    return (words or "").lower().replace("-", " ")
