"""Units: how they are written, and which convert into which."""

import re
from fractions import Fraction

from calc.currencies import CURRENCIES

_SPELLINGS = {
    "percentage point": r"(?:percentage|per ?cent|pct\.?)[- ](?:points?|pts?)|ppt?s?",
    "percent": r"%|per[- ]?cent|pct|pc",
    "basis point": r"basis[- ]points?|bps?",
    "point": r"points?|pts",
    "cent": r"(?:U\.?S\.? |euro )?(?:cents?|cts?)|¢|(?<=\d)(?-i:c)",
    "penny": r"pence|penny|(?<=\d)(?-i:p)(?!\.m)",
    "mph": r"mph|miles[- ](?:per|an)[- ]hour",
    "kph": r"kph|km/h|kilomet(?:er|re)s[- ](?:per|an)[- ]hour",
    "light-year": r"light[- ]years?",
    "second": r"seconds?|secs?",
    "minute": r"minutes?|mins?",
    "hour": r"hours?|hrs?",
    "day": r"days?|nights?",
    "week": r"weeks?|wks?",
    "fortnight": r"fortnights?",
    "month": r"months?|mths?",
    "year": r"years?|yrs?",
    "decade": r"decades?",
    "century": r"century|centuries",
    "millennium": r"millennium|millennia",
    "square foot": r"(?:square|sq\.?)[- ](?:f[eo]{2}t|ft)",
    "square mile": r"(?:square|sq\.?)[- ]miles?",
    "square kilometer": r"(?:square|sq\.?)[- ](?:kilomet(?:er|re)s?|km)",
    "acre": r"acres?",
    "hectare": r"hectares?",
    "inch": r"inch(?:es)?|(?<=\d)in|in\.(?= [a-z])|″",
    "foot": r"f[eo]{2}t(?:er)?|ft|′",
    "yard": r"yards?|yds?",
    "mile": r"miles?|mi",
    "millimeter": r"millimet(?:er|re)s?|mm",
    "centimeter": r"centimet(?:er|re)s?|cm",
    "meter": r"met(?:er|re)s?",
    "kilometer": r"kilomet(?:er|re)s?|km",
    "ounce": r"ounces?|oz",
    "pound": r"pound(?:er)?s?|lbs?",
    "ton": r"(?:metric )?ton(?:ne)?s?",
    "stone": r"stone",
    "milligram": r"milligrams?|mg",
    "gram": r"grams?|grammes?",
    "kilogram": r"kilo(?:gram)?s?|kgs?",
    "gallon": r"gallons?",
    "liter": r"lit(?:er|re)s?",
    "barrel": r"barrels?|bbls?",
    "bushel": r"bushels?|bu",
    "celsius": r"(?:degrees? |° ?)C(?:elsius)?|Celsius|(?<=\d)(?-i:C)",
    "fahrenheit": r"(?:degrees? |° ?)F(?:ahrenheit)?|Fahrenheit|(?<=\d)(?-i:F)",
    "degree": r"degrees?|°",
    "megabyte": r"megabytes?|MB",
    "gigabyte": r"gigabytes?|GB",
    "terabyte": r"terabytes?|TB",
    "megawatt": r"megawatts?|MW",
    "gigawatt": r"gigawatts?|GW",
    "times": r"times|fold|x",
}
_NAMES = list(_SPELLINGS)
_UNIT = re.compile(
    r"(?:\+|[- ]plus)?[-\s]?(?:(?:more|straight|consecutive|full|long|extra|additional)\s)?(?:"
    + "|".join(f"({spelling})" for spelling in _SPELLINGS.values())
    + r")(?![^\W\d_])",
    re.IGNORECASE,
)

PERIODS = frozenset(_NAMES[_NAMES.index("second") : _NAMES.index("millennium") + 1])
TEMPERATURES = frozenset({"degree", "celsius", "fahrenheit"})
YEARS_IN = {"decade": 10, "century": 100, "millennium": 1000}

# (larger unit, smaller unit, how many of the smaller make one of the larger)
CONVERSIONS = [
    ("minute", "second", Fraction(60)),
    ("hour", "minute", Fraction(60)),
    ("day", "hour", Fraction(24)),
    ("week", "day", Fraction(7)),
    ("fortnight", "week", Fraction(2)),
    ("month", "day", Fraction(30)),
    ("month", "week", Fraction(4)),
    ("year", "month", Fraction(12)),
    ("year", "day", Fraction(365)),
    *((period, "year", Fraction(years)) for period, years in YEARS_IN.items()),
    ("foot", "inch", Fraction(12)),
    ("mile", "foot", Fraction(5280)),
    ("meter", "foot", Fraction("3.2808")),
    ("mile", "kilometer", Fraction("1.6093")),
    ("inch", "centimeter", Fraction("2.54")),
    ("ton", "pound", Fraction(2000)),
    ("pound", "ounce", Fraction(16)),
    ("kilogram", "pound", Fraction("2.2046")),
    ("dollar", "cent", Fraction(100)),
]
# Seldom a headline's own choice, so they are worked out only for one that has made it.
RARE_CONVERSIONS = [
    ("sterling", "penny", Fraction(100)),
    ("euro", "cent", Fraction(100)),
    ("percentage point", "basis point", Fraction(100)),
    ("point", "basis point", Fraction(100)),
    ("percent", "basis point", Fraction(100)),
    ("year", "week", Fraction(52)),
    ("yard", "foot", Fraction(3)),
    ("kilometer", "meter", Fraction(1000)),
    ("meter", "centimeter", Fraction(100)),
    ("centimeter", "millimeter", Fraction(10)),
    ("inch", "millimeter", Fraction("25.4")),
    ("mph", "kph", Fraction("1.6093")),
    ("hectare", "acre", Fraction("2.4711")),
    ("square mile", "acre", Fraction(640)),
    ("square mile", "square kilometer", Fraction("2.59")),
    ("ton", "kilogram", Fraction(1000)),
    ("kilogram", "gram", Fraction(1000)),
    ("stone", "pound", Fraction(14)),
    ("gallon", "liter", Fraction("3.7854")),
    ("gigawatt", "megawatt", Fraction(1000)),
]
RATIOS = {(larger, smaller): ratio for larger, smaller, ratio in CONVERSIONS + RARE_CONVERSIONS}
SHARES = frozenset({"percent", "percentage point", "basis point"})
# A figure in one of these counts nothing else, and writers seldom leave the unit out.
TELLING = SHARES | CURRENCIES

_PLURALS = {"foot": "feet", "inch": "inches", "century": "centuries", "penny": "pence"}
_PLURALS |= {"square foot": "square feet", "millennium": "millennia"}
_PLURALS |= {unit: unit for unit in "mph kph won yuan rand baht naira ringgit rupiah yen".split()}
_PLURALS |= {unit: unit for unit in ("celsius", "fahrenheit", "stone", "percent")}

# Spellings that may mean the same thing.
_ALIKE = {
    ("pound", "sterling"),
    ("point", "percentage point"),
    ("degree", "celsius"),
    ("degree", "fahrenheit"),
    ("mph", "mile"),
    ("kph", "kilometer"),
    ("point", "basis point"),
    ("yen or yuan", "yen"),
    ("yen or yuan", "yuan"),
}


def read_unit(text: str, start: int) -> tuple[str, int] | None:
    """The unit that follows a number ending at `start`, and where it ends."""
    match = _UNIT.match(text, start)
    return (_NAMES[match.lastindex - 1], match.end()) if match and match.lastindex else None


def same_unit(one: str | None, other: str | None) -> bool:
    return one == other or (one, other) in _ALIKE or (other, one) in _ALIKE


def plural(unit: str) -> str:
    return _PLURALS.get(unit, unit.removesuffix("s") + "s")
