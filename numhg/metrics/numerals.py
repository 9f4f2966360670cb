"""Accuracy on numbers, by the official scorer's rules."""

import re
from fractions import Fraction

from calc.quantities.numerals import MAX_DIGITS

# This must match the official scorer, and so differs from how the calculator reads numerals.
_OFFICIAL = re.compile(r"\d{1,3}(?:,\d{3})+|\d+[./]\d+|\d+")
_NUMBER = re.compile(r"-?(?:\d{1,3}(?:,\d{3})+|\d*)(?:\.\d+)?|\d+/[1-9]\d*")


def official_numerals(headline: str) -> list[str]:
    """Return a headline's numerals as the official scorer finds them."""
    return _OFFICIAL.findall(headline)


def has_only_numeral(headline: str, gold: str) -> bool:
    """Return whether the gold numeral is the headline's only one, which is the official rule."""
    return official_numerals(headline) == [gold]


def holds_numeral(headline: str, gold: str) -> bool:
    """Return whether the gold numeral is among the headline's numerals."""
    return gold in official_numerals(headline)


def value_of(answer: str) -> Fraction | None:
    """Return an answer's value, or None if it is not a number."""
    is_number = _NUMBER.fullmatch(answer) and answer.strip("-") and len(answer) <= MAX_DIGITS
    return Fraction(answer.replace(",", "")) if is_number else None


def same_value(answer: str, gold: str) -> bool:
    """Return whether two answers are equal as numbers, as `1,500` and `1500.0` are."""
    return answer == gold or (value_of(gold) is not None and value_of(answer) == value_of(gold))
