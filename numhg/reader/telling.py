"""The calculator's results in words, for a reader that cannot do sums."""

from calc.currencies import SIGN_OF
from calc.derivation import Derivation
from calc.numerals import LETTER_OF
from calc.units import plural


def aside(stated: Derivation) -> str:
    """` ($640K)`, to follow `$640,000`. Nothing, where the headline has the article's digits."""
    origin = stated.origin
    is_as_written = stated.figure == origin.figure and (origin.digits or origin.figure <= 20)
    return "" if is_as_written or not stated.is_amount else f" ({_figure(stated)})"


def conclusion(derived: Derivation) -> str:
    """A sentence that gives a computed value, and says what sort of value it is."""
    rule, amount = derived.rule, _amount(derived)
    if rule.is_total:
        return f"Together that is {amount}."
    if rule.is_change:
        return f"That is a difference of {amount}."
    if rule.adds_one:
        return f"With one more, that is {amount}."
    if derived.origin.kind == "dateline":
        return f"That year is {amount}."
    return f"That is {amount}."


def _figure(derivation: Derivation) -> str:
    sign = SIGN_OF.get(derivation.unit or "", "")
    figure = derivation.text if len(derivation.text) <= 10 else f"{float(derivation.figure):.4g}"
    percent = "%" if derivation.unit == "percent" else ""
    return sign + figure + LETTER_OF.get(derivation.scale, "") + percent


def _amount(derivation: Derivation) -> str:
    unit = derivation.unit
    if not unit or unit == "percent" or unit in SIGN_OF:
        return _figure(derivation)
    return f"{_figure(derivation)} {unit if derivation.figure == 1 else plural(unit)}"
