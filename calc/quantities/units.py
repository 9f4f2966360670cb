"""Units, and how they are written."""

import re

from calc.quantities.currencies import CURRENCIES

_PREFIXES = {
    "nano": "n", "micro": "[µμu]|mc", "milli": "m", "centi": "c", "": "", "kilo": "[kK]",
    "mega": "M", "giga": "G", "tera": "T", "peta": "P",
}  # fmt: skip
# Each base unit's word, its symbol, and the prefixes that news gives it. Energy stands before
# power, so that `megawatt hours` is read whole.
_METRIC = {
    "watt-hour": ("watt[- ]hour", "W[hH]", "kilo mega giga tera"),
    "watt": ("watt", "W", "milli kilo mega giga tera"),
    "gram": ("gram(?:me)?", "g", "nano micro milli kilo"),
    "meter": ("met(?:er|re)", "m", "nano micro milli centi kilo"),
    "liter": ("lit(?:er|re)", "[lL]", "milli centi"),
    "byte": ("byte", "B", "kilo mega giga tera peta"),
    "bit": ("bit", "b(?:it|ps)", "kilo mega giga"),
    "volt": ("volt", "V", "kilo"),
    "hertz": ("hertz", "Hz", "kilo mega giga"),
    "joule": ("joule", "J", "kilo mega giga"),
    "sievert": ("sievert", "Sv", "micro milli"),
}
# Headlines put capitals on anything. These mean the same whatever their case.
_OTHER_SPELLINGS = {
    "millimeter": "mm", "centimeter": "cm", "kilometer": "km", "micrometer": "microns?",
    "microgram": "mcg", "milligram": "mg", "kilogram": "kilos?|kgs?", "milliliter": "ml",
    "megabyte": "mb", "gigabyte": "gb", "terabyte": "tb", "kilowatt": "kw", "gigawatt": "gw",
    "kilowatt-hour": "kwh", "megawatt-hour": "mwh", "gigawatt-hour": "gwh", "terawatt-hour": "twh",
}  # fmt: skip
_TAKEN_SYMBOLS = ("meter", "byte", "bit")  # `5m` and `5B` are scales, and `5bps` basis points.


def _metric_spellings() -> dict[str, str]:
    spellings = {}
    for base, (word, symbol, prefixes) in _METRIC.items():
        for prefix in (*prefixes.split(), ""):
            name, letters = prefix + base, f"(?-i:(?:{_PREFIXES[prefix]}){symbol})"
            if len(symbol.strip("[]L")) == 1 and not prefix:  # Alone, a letter must touch a digit.
                letters = rf"(?<=\d){letters}"
            ways = [f"{prefix}{word}s?", _OTHER_SPELLINGS.get(name)]
            ways.append(None if name in _TAKEN_SYMBOLS else letters)
            spellings[name] = "|".join(filter(None, ways))
    return spellings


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
    "square meter": r"(?:square|sq\.?)[- ](?:met(?:er|re)s?|m)",
    "acre": r"acres?",
    "hectare": r"hectares?",
    "inch": r"inch(?:es)?|(?<=\d)in|in\.(?= [a-z])|″",
    "foot": r"f[eo]{2}t(?:er)?|ft|′",
    "yard": r"yards?|yds?",
    "mile": r"miles?|mi",
    "ounce": r"ounces?|oz",
    "pound": r"pound(?:er)?s?|lbs?",
    "tonne": r"metric[- ]ton(?:ne)?s?|tonnes?",
    "short ton": r"(?:short|U\.?S\.?)[- ]tons?",
    "long ton": r"(?:long|imperial)[- ]tons?",
    "ton": r"tons?",
    "stone": r"stone",
    "gallon": r"gallons?",
    "barrel": r"barrels?|bbls?",
    "bushel": r"bushels?|bu",
    "celsius": r"(?:degrees? |° ?)C(?:elsius)?|Celsius|(?<=\d)(?-i:C)",
    "fahrenheit": r"(?:degrees? |° ?)F(?:ahrenheit)?|Fahrenheit|(?<=\d)(?-i:F)",
    "degree": r"degrees?|°",
    **_metric_spellings(),
    "times": r"times|fold|x",
}
_NAMES = list(_SPELLINGS)
_UNIT = re.compile(
    r"(?:\+|[- ]plus)?[-\s]?(?:(?:more|straight|consecutive|full|long|extra|additional)\s)??(?:"
    + "|".join(f"({spelling})" for spelling in _SPELLINGS.values())
    + r")(?![^\W\d_])",
    re.IGNORECASE,
)

PERIODS = frozenset(_NAMES[_NAMES.index("second") : _NAMES.index("millennium") + 1])
TEMPERATURES = frozenset({"degree", "celsius", "fahrenheit"})
YEARS_IN = {"decade": 10, "century": 100, "millennium": 1000}

# Each base unit with its prefixes, the largest first.
METRIC_FAMILIES = [
    [prefix + base for prefix in reversed(_PREFIXES) if prefix in (*prefixes.split(), "")]
    for base, (_, _, prefixes) in _METRIC.items()
]
SHARES = frozenset({"percent", "percentage point", "basis point"})
# A figure in one of these counts nothing else, and writers seldom leave the unit out.
EXPLICIT_UNITS = SHARES | CURRENCIES

_PLURALS = {"foot": "feet", "inch": "inches", "century": "centuries", "penny": "pence"}
_PLURALS |= {"square foot": "square feet", "millennium": "millennia"}
_PLURALS |= {unit: unit for unit in "mph kph won yuan rand baht naira ringgit rupiah yen".split()}
_PLURALS |= {unit: unit for unit in ("celsius", "fahrenheit", "stone", "percent", "hertz")}

# Spellings that may mean the same thing.
_ALIKE = {
    ("pound", "sterling"),
    ("point", "percentage point"),
    ("degree", "celsius"),
    ("degree", "fahrenheit"),
    ("ton", "tonne"),
    ("ton", "short ton"),
    ("ton", "long ton"),
    ("mph", "mile"),
    ("kph", "kilometer"),
    ("point", "basis point"),
    ("yen or yuan", "yen"),
    ("yen or yuan", "yuan"),
}


def read_unit(text: str, start: int) -> tuple[str, int] | None:
    """Return the unit that follows a number ending at `start`, and where the unit ends."""
    match = _UNIT.match(text, start)
    return (_NAMES[match.lastindex - 1], match.end()) if match and match.lastindex else None


def same_unit(one: str | None, other: str | None) -> bool:
    """Return whether two units are equal, or may mean the same, as `ton` and `tonne` may."""
    return one == other or (one, other) in _ALIKE or (other, one) in _ALIKE


def plural(unit: str) -> str:
    """Return a unit's plural."""
    return _PLURALS.get(unit, unit.removesuffix("s") + "s")
