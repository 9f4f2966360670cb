"""Which units convert into which, as pairs of a larger and a smaller. pint knows their sizes."""

from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import Any

from calc.quantities.units import METRIC_FAMILIES, YEARS_IN

Pair = tuple[str, str]

# The calendar and money as a newsroom counts them, which is not as physics does.
_BY_CUSTOM: dict[Pair, int] = {
    ("minute", "second"): 60,
    ("hour", "minute"): 60,
    ("day", "hour"): 24,
    ("week", "day"): 7,
    ("fortnight", "week"): 2,
    ("month", "day"): 30,
    ("month", "week"): 4,
    ("year", "month"): 12,
    ("year", "day"): 365,
    **{(period, "year"): years for period, years in YEARS_IN.items()},
    ("dollar", "cent"): 100,
}
_RARELY_BY_CUSTOM: dict[Pair, int] = {
    ("sterling", "penny"): 100,
    ("euro", "cent"): 100,
    ("percentage point", "basis point"): 100,
    ("point", "basis point"): 100,
    ("percent", "basis point"): 100,
    ("year", "week"): 52,
    ("ton", "kilogram"): 1000,  # Beside pounds a ton is short, and beside kilograms metric.
}
_MEASURED: list[Pair] = [
    ("foot", "inch"), ("mile", "foot"), ("meter", "foot"), ("mile", "kilometer"),
    ("inch", "centimeter"), ("ton", "pound"), ("pound", "ounce"), ("kilogram", "pound"),
]  # fmt: skip
_RARELY_MEASURED: list[Pair] = [
    ("yard", "foot"), ("inch", "millimeter"), ("mph", "kph"), ("hectare", "acre"),
    ("square mile", "acre"), ("square mile", "square kilometer"), ("square mile", "hectare"),
    ("square kilometer", "hectare"), ("square kilometer", "acre"), ("hectare", "square meter"),
    ("square meter", "square foot"), ("tonne", "kilogram"), ("tonne", "pound"), ("tonne", "ton"),
    ("tonne", "short ton"), ("long ton", "tonne"), ("long ton", "short ton"),
    ("short ton", "pound"), ("ounce", "gram"), ("stone", "pound"), ("gallon", "liter"),
    *(pair for family in METRIC_FAMILIES for pair in combinations(family, 2)),
]  # fmt: skip

USUAL = [*_BY_CUSTOM, *_MEASURED]
"""The conversions that are listed for every article. Others are made only when a claim needs
them."""
_CUSTOMS = _BY_CUSTOM | _RARELY_BY_CUSTOM
_ALL = {*_CUSTOMS, *_MEASURED, *_RARELY_MEASURED}
_PINT_NAMES = {"acre": "international_acre", "kph": "km/h"}
_DIGITS = 5  # A ratio is printed in formulas.


def converts(larger: str | None, smaller: str | None) -> bool:
    """Return whether news converts between the two units."""
    return (larger, smaller) in _ALL


@cache
def ratio_of(larger: str | None, smaller: str | None) -> Fraction | None:
    """Return how many of the smaller unit make one of the larger, if the two convert."""
    if not (larger and smaller and converts(larger, smaller)):
        return None
    if (larger, smaller) in _CUSTOMS:
        return Fraction(_CUSTOMS[larger, smaller])
    size = _registry().convert(1, _in_pint(larger), _in_pint(smaller))
    return Fraction(f"{size:.{_DIGITS}g}")


def usual_ratios() -> set[Fraction | None]:
    """Return the ratios of the usual conversions, which a formula may use as constants."""
    return {ratio_of(*pair) for pair in USUAL}


@cache
def _registry() -> Any:
    """Load pint's units. That takes half a second, and most articles never need them."""
    import pint

    registry: Any = pint.UnitRegistry()
    registry.define("international_acre = 4840 * yard ** 2")  # Its own is the US survey's.
    return registry


def _in_pint(unit: str) -> str:
    return _PINT_NAMES.get(unit, unit.replace(" ton", "_ton").replace("-", "_"))
