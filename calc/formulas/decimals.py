"""Rounding and printing exact values."""

from fractions import Fraction

_PLACES_WHEN_ENDLESS = 6


def rounded(value: Fraction, places: int, truncate: bool = False) -> Fraction:
    """Round or truncate a value. Unlike Python's `round`, halves go away from zero."""
    up, down = 10 ** max(places, 0), 10 ** max(-places, 0)
    top, bottom = abs(value.numerator) * up, value.denominator * down
    steps = top // bottom if truncate else (2 * top + bottom) // (2 * bottom)
    return Fraction((-steps if value.numerator < 0 else steps) * down, up)


def decimal_places(value: Fraction) -> int | None:
    """Return how many decimals `value` has, or None if they never end."""
    places = range(value.denominator.bit_length())
    return next((p for p in places if 10**p % value.denominator == 0), None)


def spell(value: Fraction) -> str:
    """Write a value in plain decimals. One whose decimals never end gets six."""
    if value.denominator == 1:
        return str(value.numerator)
    if (places := decimal_places(value)) is None:
        places = _PLACES_WHEN_ENDLESS
        value = rounded(value, places)
    whole, part = divmod(abs(value.numerator) * 10**places // value.denominator, 10**places)
    return f"{'-' if value < 0 else ''}{whole}.{part:0{places}d}"
