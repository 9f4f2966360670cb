"""Two numerals that belong together: a range, a span of years or days, or one measure."""

import re
from dataclasses import replace

from calc.quantities.currencies import CURRENCIES
from calc.quantities.movement import announces_change
from calc.quantities.nouns import counted, may_be_people
from calc.quantities.numerals import Numeral
from calc.quantities.units import read_unit
from calc.text.words import SCALE_WORDS

Pair = tuple[Numeral, Numeral]

_RANGE_LINK = re.compile(r"(?i)\s?[-–—]\s?|/|[- ]{1,2}(?:to|or|and)[- ]")
_BETWEEN = re.compile(r"(?i)between\s$")
_MEASURE_LINK = re.compile(r"(?i)\.?(?:,? and |, |[- ]?)")
_MEASURES = {
    ("year", "month"), ("week", "day"), ("day", "hour"), ("hour", "minute"), ("minute", "second"),
    ("foot", "inch"), ("stone", "pound"), ("pound", "ounce"),
    ("dollar", "cent"), ("euro", "cent"),
}  # fmt: skip
_WIDEST = 20  # The high end of a range of money, over its low end.
_UNIT_WORD = re.compile(r"(?i) (?:dollars?|euros?)")


def joined(text: str, first: Numeral, second: Numeral) -> Pair:
    """Return two adjacent numerals, each updated with what the other implies about it."""
    if not first.end <= second.start <= first.end + 16:
        return first, second
    return (
        _dates(text, first, second)
        or _measure(text, first, second)
        or _range(text, first, second)
        or (first, second)
    )


def _dates(text: str, first: Numeral, second: Numeral) -> Pair | None:
    """Read the second half of `2018-19`, `1987/88` or `March 15 to 17` as a date."""
    link = text[first.end : second.start]
    if second.kind != "cardinal" or second.text != second.digits or len(second.digits) > 2:
        return None
    if first.kind == "year" and link in ("-", "–", "/") and len(second.digits) == 2:
        is_iso_date = re.match(r"[-/]\d", text[second.end : second.end + 2])
        if 0 < (second.figure - first.figure) % 100 <= 30 and not is_iso_date:
            return first, replace(second, kind="year", unit=None)
    if first.kind == "day" and first.text[-1].isdigit() and link in ("-", "–", " to "):
        if first.figure < second.figure <= 31 and not second.unit:
            return first, replace(second, kind="day", month=first.month)
    return None


def _measure(text: str, first: Numeral, second: Numeral) -> Pair | None:
    """Mark the two parts of a measure such as `4 years and 6 months` or `6-foot-9`."""
    if not (first.unit and first.kind in ("cardinal", "implied") and second.kind == "cardinal"):
        return None
    word = _UNIT_WORD.match(text, first.end)
    _, end = read_unit(text, first.end) or ("", word.end() if word else first.end)
    if first.part or first.scale > 1 or not _MEASURE_LINK.fullmatch(text, end, second.start):
        return None
    is_height = first.unit == "foot" and second.figure < 12 and "," not in text[end : second.start]
    if is_height and not second.unit and "and" not in text[end : second.start]:
        second = replace(second, unit="inch")
    if (first.unit, second.unit) not in _MEASURES or first.figure.denominator != 1:
        return None
    return replace(first, part="major"), replace(second, part="minor")


def _range(text: str, low: Numeral, high: Numeral) -> Pair | None:
    """Mark the ends of a range such as `$5 to 7 million`, and share its unit and scale."""
    link = _RANGE_LINK.fullmatch(text, low.end, high.start)
    if not link or not low.kind == high.kind == "cardinal" or low.range_end:
        return None
    if (low.unit and high.unit and low.unit != high.unit) or low.value >= high.value:
        return None
    if "to" in link[0].lower() and _is_payment(text, low, high):
        return None
    before = text[max(0, low.start - 60) : low.start]
    if "and" in link[0].lower() and not _BETWEEN.search(before):
        return None
    last_word = re.split(r"[- ]", high.text.lower())[-1]
    size = high.scale if high.digits else SCALE_WORDS.get(last_word, high.scale)
    scale = size if low.scale == 1 and low.figure * size < high.value else low.scale
    unit = high.unit or (low.unit if low.unit in CURRENCIES else None)
    currency = low.currency or high.currency
    low = replace(low, unit=low.unit or unit, scale=scale, currency=currency)
    high = replace(high, unit=unit, currency=currency)
    if "to" in link[0].lower() and announces_change(before, is_far=high.value > 2 * low.value):
        return low, high  # `rose by 3 to 19`, `from 4% to 5%`
    return replace(low, range_end="low"), replace(high, range_end="high")


def _is_payment(text: str, amount: Numeral, count: Numeral) -> bool:
    """Return whether the words are like `$120 to 800,000 families`, which is no range."""
    noun = counted(text[count.end : count.end + 40])
    if amount.unit not in CURRENCIES or count.unit or not noun:
        return False
    return may_be_people(noun) or noun == "households" or count.figure > _WIDEST * amount.figure
