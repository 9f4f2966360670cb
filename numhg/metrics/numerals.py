"""Accuracy on numbers, by the official scorer's rules."""

import re
from fractions import Fraction

from calc.quantities.numerals import MAX_DIGITS

# Not the calculator's reading of a numeral: this one must stay as the official scorer has it.
_OFFICIAL = re.compile(r"\d{1,3}(?:,\d{3})+|\d+[./]\d+|\d+")
_NUMBER = re.compile(r"-?(?:\d{1,3}(?:,\d{3})+|\d*)(?:\.\d+)?|\d+/[1-9]\d*")


def official_numerals(headline: str) -> list[str]:
    return _OFFICIAL.findall(headline)


def has_only_numeral(headline: str, gold: str) -> bool:
    return official_numerals(headline) == [gold]


def holds_numeral(headline: str, gold: str) -> bool:
    """Without the official rule of exactly one, which a system can be made to keep."""
    return gold in official_numerals(headline)


def value_of(answer: str) -> Fraction | None:
    is_number = _NUMBER.fullmatch(answer) and answer.strip("-") and len(answer) <= MAX_DIGITS
    return Fraction(answer.replace(",", "")) if is_number else None


def same_value(answer: str, gold: str) -> bool:
    """`1,500` and `1500.0` are the same value."""
    return answer == gold or (value_of(gold) is not None and value_of(answer) == value_of(gold))
