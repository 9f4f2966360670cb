"""Whether a claimed figure can stand for a derivation's value, by rounding or under a hedge."""

from fractions import Fraction

from calc.derivations.derivation import Derivation
from calc.formulas.decimals import rounded
from calc.quantities.hedges import ABOVE
from calc.quantities.quantity import Quantity
from calc.quantities.units import PERIODS

# How far the true amount may lie from a hedged figure, as a share of that figure.
_REACH = {"about": 0.15, "nearly": 0.2, "under": 0.5, "up to": 0.1, "over": 0.3, "at least": 0.2}
_ROUND_NUMBER_REACH = Fraction(6, 100)
_TRUNCATION_REACH = Fraction(1, 5)
_SMALLEST_ROUNDED = Fraction(85, 100)  # 968 may be `1K`, and 520 may not.
_SHARE_REACH, _SHARE_POINTS = 0.12, 4  # `A quarter` is 22% to 28%, and `half` 46% to 54%.


def restated(claim: Quantity, source: Derivation) -> Derivation | None:
    """Return `source` scaled and rounded to the claim's own figure, if that is possible."""
    numeral = claim.numeral
    if not source.is_amount or numeral.kind == "year" or claim.amount != abs(numeral.value):
        return source if abs(source.quantity) == claim.amount else None
    scaled = source.in_scale(numeral.scale)
    figure = abs(scaled.figure)
    if figure == numeral.figure:
        return scaled
    if not numeral.figure or (figure < _SMALLEST_ROUNDED * numeral.figure and numeral.figure == 1):
        return None
    error = abs(figure / numeral.figure - 1)
    # `200K` may stand for 212,000, but `10` may not stand for 11.
    may_be_round = claim.hedge or (claim.amount >= 100 and error <= _ROUND_NUMBER_REACH)
    # An age is truncated however much that loses.
    may_truncate = error <= _TRUNCATION_REACH or source.unit in PERIODS or claim.hedge in ABOVE
    places = len(numeral.digits.partition(".")[2])
    zeros = _zeros(numeral.figure) if may_be_round and not places else 0
    for place in range(places, places - zeros - 1, -1):
        for truncate in (False, True) if may_truncate else (False,):
            if rounded(figure, place, truncate) == numeral.figure:
                return scaled.to_places(place, truncate)
    return None


def _zeros(figure: Fraction) -> int:
    whole = str(figure) if figure.denominator == 1 else ""
    return len(whole) - len(whole.rstrip("0"))


def is_near(claim: Quantity, source: Derivation) -> bool:
    """Return whether the claimed figure could stand for this value, by its size alone."""
    numeral, origin = claim.numeral, source.origin
    top, bottom = claim.amount.as_integer_ratio()
    claimed, size = top / bottom, source.size
    if origin.ceiling:
        return _is_near_vague(claim, size, origin.ceiling)
    if numeral.ceiling:
        least = 0.9 * claimed
        return (source.is_given or source.rule.is_total) and least <= size < numeral.ceiling
    if not claimed / 2 <= size <= 2 * claimed:
        is_year = numeral.kind == origin.kind == "year" and source.is_stated
        return is_year and min(claimed, size) == max(claimed, size) % 100  # `'80s` and `1980s`
    step = numeral.scale / 10 ** len(numeral.digits.partition(".")[2])
    is_close = abs(size - claimed) <= max(step, 0.07 * claimed)  # Only saves time.
    if (is_close or claim.hedge) and restated(claim, source):
        return True
    if not source.is_amount:
        return False
    reach = _REACH.get(claim.hedge or "", 0)
    if claim.amount != abs(numeral.value):  # A share in words, held as a percentage.
        return abs(size - claimed) <= max(
            reach * claimed, min(_SHARE_REACH * claimed, _SHARE_POINTS)
        )
    return abs(size - claimed) <= reach * claimed and _is_rounder(
        claim.amount, abs(source.quantity)
    )


def _is_near_vague(claim: Quantity, least: float, ceiling: int) -> bool:
    if claim.numeral.ceiling:
        return claim.amount < ceiling and least < claim.numeral.ceiling and claim.amount <= least
    return claim.hedge in ABOVE and least / 2 <= claim.amount <= least


def _is_rounder(bound: Fraction, value: Fraction) -> bool:
    """Return whether a bound is a rounder number than its value: 65 is `under 70`, not 66."""
    steps = [Fraction(10) ** power * digit for power in range(13, -3, -1) for digit in (5, 1)]
    step = next((step for step in steps if bound % step == 0), None)
    return bool(step and value % step) or bound <= 5
