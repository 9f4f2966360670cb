from fractions import Fraction

import pytest

from calc.quantities import conversions
from calc.quantities.conversions import ratio_of


@pytest.mark.parametrize(
    ("larger", "smaller", "ratio"),
    [
        ("month", "day", "30"),
        ("meter", "foot", "3.2808"),
        ("ton", "pound", "2000"),
        ("ton", "kilogram", "1000"),
        ("long ton", "short ton", "1.12"),
        ("mph", "kph", "1.6093"),
        ("square mile", "acre", "640"),
        ("hectare", "acre", "2.4711"),
        ("gallon", "liter", "3.7854"),
        ("gigawatt-hour", "kilowatt-hour", "1000000"),
        ("petabyte", "byte", "1000000000000000"),
    ],
)
def test_a_ratio(larger, smaller, ratio):
    assert ratio_of(larger, smaller) == Fraction(ratio)
    assert ratio_of(smaller, larger) is None


def test_pint_knows_every_pair_and_the_larger_comes_first():
    assert [pair for pair in conversions._ALL if not ratio_of(*pair) > 1] == []


@pytest.mark.parametrize("pair", [("megawatt", "megawatt-hour"), ("mile", "gram"), ("mile", None)])
def test_units_of_two_kinds_do_not_convert(pair):
    assert ratio_of(*pair) is None
